"""Verdicts in words, chosen by the figures, so that they hold for an experiment that fails too."""

import math

from ..labels import LabelSet

SMALLEST_GAP = 0.05


def clearly_above(share: float, other: float, words: int) -> bool:
    """By five points, and by two standard errors of a share of this many words."""
    middle = (share + other) / 2
    return share - other > max(SMALLEST_GAP, 2 * math.sqrt(middle * (1 - middle) / words))


def verdict(real: float, shuffled: float, chance: float, labels: LabelSet) -> str:
    """What a measure says about the real run, given its control and its chance level."""
    words = len(labels.measured)
    if not clearly_above(real, chance, words):
        return f"No clear grouping by {labels.title} shows here"
    if not clearly_above(real, shuffled, words):
        return f"Words group by {labels.title}, but word order is not clearly the cause"
    return f"Just by guessing the next word, the model groups words by {labels.title}"
