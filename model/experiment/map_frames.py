"""Both runs' words on a map, step by step."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..arrays import Floats
from ..text.labels import LabelSet
from ..vectors.projection import mapped_words
from ..vectors.umap_layout import umap_layout
from .record import Experiment, RunName

Projection = Literal["pca", "umap"]
MapAxes = Literal["pca", "umap", "own"]


@dataclass(frozen=True)
class Frames:
    x: list[list[float]]
    """[step][word]"""
    y: list[list[float]]


@dataclass(frozen=True)
class WordMap:
    projection: Projection
    words: list[str]
    classes: list[str | None]
    steps: list[int]
    reach: float
    """How far from the centre the points go, in either run."""
    runs: dict[RunName, Frames]


def umap_view(experiment: Experiment, labels: LabelSet | None) -> dict[RunName, Floats]:
    """Every word's place (V, 2) in each run's final state, fitted on the words of its map."""
    return umap_layout(experiment.space(), mapped_words(experiment.corpus, labels), experiment.seed)


def rounded(points: Floats, reach: float) -> Any:
    """Nested lists with no more digits than a screen can show."""
    decimals = 2 - math.floor(math.log10(max(reach, 1e-6) / 2))
    return points.astype(np.float64).round(decimals).tolist()


def as_frames(points: Floats, reach: float) -> Frames:
    return Frames(rounded(points[..., 0], reach), rounded(points[..., 1], reach))
