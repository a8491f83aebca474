"""A small map to store beside a figure."""

import numpy as np

from ..arrays import Floats
from ..vectors.projection import Axes
from .records import Points


def map_points(vectors: Floats) -> Points:
    """PCA, scaled to reach 1: vectors from different methods have no common unit."""
    points = Axes.of(vectors).place(vectors)
    x, y = (points / max(np.abs(points).max(), 1e-12)).round(3).T.tolist()
    return Points(x, y)
