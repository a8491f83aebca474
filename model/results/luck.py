"""A figure placed among those that random words give."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from .numbers import percent

RARE = 0.025
"""A figure is unusual if no more than this share of random ones go as far, to that side."""


@dataclass(frozen=True)
class Histogram:
    edges: list[float]
    shares: list[float]

    @classmethod
    def of(cls, values: Floats, edges: Floats) -> "Histogram":
        counts, _ = np.histogram(values, edges)
        return cls(edges.round(6).tolist(), (counts / len(values)).tolist())

    @property
    def middles(self) -> list[float]:
        return [(low + high) / 2 for low, high in pairwise(self.edges)]


def usual_range(values: Floats) -> tuple[float, float]:
    """Where 95% of them lie."""
    low, high = np.quantile(values, [RARE, 1 - RARE])
    return float(low), float(high)


def share_below(values: Floats, figure: float) -> float:
    """A tie is not below, whichever way rounding has left it."""
    return float((values < figure - 1e-6).mean())


def portion(share: float) -> str:
    """As in “more than 99.9% of them”. It never rounds up to all."""
    if share in (0, 1):
        return "all" if share else "none"
    if share < 0.01:
        return "under 1%"
    return percent(math.floor(share * 1000) / 1000, 1) if share >= 0.991 else percent(share)
