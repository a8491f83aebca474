"""A prediction and the attention behind it, as plain numbers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Moment:
    """The chosen position's view. The lists run from the first word to the chosen one."""

    loss: float
    probability: float
    scores: list[float]
    angles: list[float]
    """Between the query and each key, in degrees."""
    weights: list[float]
