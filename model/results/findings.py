"""Verdicts in words, chosen by the figures, so that they hold for an experiment that fails too."""

import math
from collections.abc import Sequence

from ..text.labels import WORD_CLASS, LabelSet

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
    return f"Just by guessing the next word, the model groups words by {_plainly(labels)}"


def _plainly(labels: LabelSet) -> str:
    return "class" if labels.name == WORD_CLASS else labels.title


def most_attended_and_decisive(
    attention: Sequence[float], effect: Sequence[float]
) -> tuple[int, int]:
    places = range(len(effect))
    return max(places, key=lambda at: attention[at]), max(places, key=lambda at: abs(effect[at]))


def weights_against_effects(
    tokens: Sequence[str], attention: Sequence[float], effect: Sequence[float]
) -> str:
    attended, decisive = most_attended_and_decisive(attention, effect)
    first, second = (tokens[at].strip() or tokens[at] for at in (attended, decisive))
    if attended == decisive:
        return f"“{first}” gets the most attention, and hiding it also changes the answer most."
    other = "another " if first == second else ""
    return (
        f"“{first}” gets the most attention, but hiding {other}“{second}” changes the answer most."
    )
