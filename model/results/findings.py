"""Verdicts in words, chosen by the figures, so that they hold for an experiment that fails too."""

import math
from collections.abc import Sequence

from ..text.labels import WORD_CLASS, LabelSet, plain_title
from ..text.passages import shortened
from .numbers import percent

SMALLEST_GAP = 0.05
STANDARD_ERRORS = 2


def clearly_above(share: float, other: float, words: int) -> bool:
    """Whether it leads by more than five percentage points, and by two standard errors."""
    middle = (share + other) / 2
    standard_error = math.sqrt(middle * (1 - middle) / words)
    return share - other > max(SMALLEST_GAP, STANDARD_ERRORS * standard_error)


def verdict(real: float, shuffled: float, chance: float, labels: LabelSet) -> str:
    """What a measure says about the real run, given its control and its chance level."""
    words, title = len(labels.measured), plain_title(labels.title)
    if not clearly_above(real, chance, words):
        return f"No clear grouping by {title} shows here"
    if not clearly_above(real, shuffled, words):
        return f"Words group by {title}, but word order is not clearly the cause"
    plainly = "type" if labels.name == WORD_CLASS else title
    return f"Just by guessing the next word, the model groups words by {plainly}"


def neighbours_alike(share: float, labels: LabelSet) -> str:
    alike = "are of the same type" if labels.name == WORD_CLASS else "are in its group"
    return f"{percent(share)} of a word's neighbours {alike}"


def most_attended_and_decisive(
    attention: Sequence[float], effect: Sequence[float]
) -> tuple[int, int]:
    places = range(len(effect))
    return max(places, key=lambda at: attention[at]), max(places, key=lambda at: abs(effect[at]))


def weights_against_effects(
    tokens: Sequence[str], attention: Sequence[float], effect: Sequence[float], own_attention: float
) -> str:
    """The two lists leave out the last token, which pays `own_attention` to itself."""
    attended, decisive = most_attended_and_decisive(attention, effect)
    first, second, last = (visible(tokens[at]) for at in (attended, decisive, -1))
    paid = f"“{first}” gets the most attention"
    if own_attention > attention[attended]:
        paid = f"“{last}” attends most to itself ({percent(own_attention)}). Of the rest, {paid}"
    if attended == decisive:
        return f"{paid}, and hiding it also changes the answer most."
    other = "another " if first == second else ""
    return f"{paid}, but hiding {other}“{second}” changes the answer most."


def visible(token: str) -> str:
    """A model's token, with white space that would otherwise vanish drawn in."""
    shown = token.strip(" ").replace("\n", "↵").replace("\t", "⇥")
    return shown if shown.strip() else "␣" * len(token)


def briefly_quoted(text: str) -> str:
    """A whole sentence, fit to stand inside another."""
    return f"“{shortened(text, 50).rstrip('.。,') or text}”"


def quoted(token: str) -> str:
    return f"“{visible(token)}”"
