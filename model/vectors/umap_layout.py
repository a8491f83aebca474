"""UMAP, the second kind of map. It exaggerates groups, so it is never the evidence."""

import numpy as np

from ..arrays import Floats, Ints
from .projection import MOST_MAPPED
from .space import Space
from .table import RunName, VectorTable

BLOCK = 2048
ANCHORS = 3


def umap_layout(space: Space, fitted: Ints | None = None, seed: int = 0) -> dict[RunName, Floats]:
    """Every row's place (words, 2) in each run, fitted on the given words or on the commonest."""
    fitted = space.word_list.ids[:MOST_MAPPED] if fitted is None else fitted
    return {run: _points(table, fitted, seed) for run, table in space.runs.items()}


def _points(table: VectorTable, fitted: Ints, seed: int) -> Floats:
    from umap import UMAP  # its first import compiles for about a minute

    mapper = UMAP(
        min(15, len(fitted) - 1),
        metric="cosine",
        min_dist=0.3,
        random_state=seed,
        n_jobs=1,
        compatibility_layout=True,
    )
    laid = mapper.fit_transform(table.rows(fitted))
    laid -= (laid.min(axis=0) + laid.max(axis=0)) / 2
    points = _beside_their_nearest(table, fitted, laid, seed)
    points[fitted] = laid
    return points


def _beside_their_nearest(table: VectorTable, fitted: Ints, laid: Floats, seed: int) -> Floats:
    """Places for the other words. UMAP's own way to add them takes minutes for a large space."""
    known, count = table.unit(fitted), len(table.stored)
    points = np.empty((count, 2), dtype=np.float32)
    for block in (slice(start, start + BLOCK) for start in range(0, count, BLOCK)):
        nearest = np.argpartition(table.unit(block) @ known.T, -ANCHORS, axis=1)[:, -ANCHORS:]
        # A mean would put a word with two senses in the gap between two groups.
        points[block] = np.median(laid[nearest], axis=1)
    # Words with the same anchors would hide each other at any zoom.
    points += np.random.default_rng(seed).normal(0, np.ptp(laid) / 200, points.shape)
    return points
