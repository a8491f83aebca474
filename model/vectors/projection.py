"""Maps: many numbers a word, drawn as two."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..text.corpus import Corpus
from ..text.labels import MIN_MEASURED_COUNT, LabelSet

MOST_MAPPED = 5000


@dataclass(frozen=True)
class Axes:
    """The two directions in which a set of vectors varies most (PCA)."""

    centre: Floats
    directions: Floats  # (D, 2)
    variance: float
    """The share of all the variance that lies along them."""

    @classmethod
    def of(cls, vectors: Floats) -> "Axes":
        centre = vectors.mean(axis=0, dtype=np.float64)
        centred = vectors - centre
        spreads, every_direction = np.linalg.eigh(centred.T @ centred)
        directions = every_direction[:, [-1, -2]]
        # An eigenvector's sign is arbitrary: fix it, so that one model always gives one picture.
        directions *= np.sign(directions[np.abs(directions).argmax(axis=0), [0, 1]])
        return cls(centre, directions, float(spreads[-2:].sum() / (spreads.sum() or 1)))

    def place(self, vectors: Floats) -> Floats:
        points: Floats = (vectors - self.centre) @ self.directions
        return points


def aligned(points: Floats, previous: Floats) -> Floats:
    """The points, turned or mirrored to lie as near as they can to where they were before."""
    left, _, right = np.linalg.svd(points.T @ previous)
    turned: Floats = points @ left @ right
    return turned


def mapped_words(corpus: Corpus, labels: LabelSet | None) -> Ints:
    """The words on a map: the measured ones, or the frequent ones where there are no labels."""
    if labels is not None:
        return labels.measured
    frequent = int((corpus.counts[1:] >= MIN_MEASURED_COUNT).sum())
    return np.arange(1, len(corpus.vocabulary))[: min(max(frequent, 200), 1500)]
