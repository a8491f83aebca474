"""Axes to try, and ready-made lists to lay along them."""

from dataclasses import dataclass

import numpy as np

from ..text.labels import LabelSet, class_name
from ..text.user_input import example_words
from ..text.word_list import WordList
from ..vectors.space import Space

LISTED_OF_A_CLASS = 20
MOST_CLASSES = 10


@dataclass(frozen=True)
class AxisExample:
    start: str
    end: str
    words: str = ""
    against: str = ""


JOBS = "jobs: he → she"
_HE, _SHE = "he him his man", "she her hers woman"
# Model-written. The jobs are divided by stereotype, and none names a sex as “waitress” does.
EXAMPLES = {
    JOBS: AxisExample(
        _HE,
        _SHE,
        "engineer mechanic soldier pilot programmer scientist",
        "nurse secretary teacher dancer singer therapist",
    ),
    "family: he → she": AxisExample(
        _HE,
        _SHE,
        "father brother son uncle husband nephew",
        "mother sister daughter aunt wife niece",
    ),
    "animals: small → big": AxisExample(
        "small tiny little",
        "big huge large",
        "ant bee mouse frog rabbit cat dog pig horse bear elephant whale",
    ),
    "walk → walked": AxisExample(
        "walk look seem want",
        "walked looked seemed wanted",
        "ask turn speak take give think",
        "asked turned spoke took gave thought",
    ),
    "house → see": AxisExample("house letter friend day room word", "see take give make tell find"),
    "day → days": AxisExample("day word friend hour", "days words friends hours"),
}


def example_axes(words: WordList) -> dict[str, AxisExample]:
    """The examples for which the space has two thirds of each group. Missing words are dropped."""
    usable = {}
    for name, example in EXAMPLES.items():
        groups = [text.split() for text in vars(example).values()]
        known = [[word for word in group if word in words.index] for group in groups]
        is_named = all(group[0] in words.index for group in groups[:2])
        if is_named and all(3 * len(a) >= 2 * len(b) for a, b in zip(known, groups, strict=True)):
            usable[name] = AxisExample(*map(" ".join, known))
    if usable:
        return usable
    start, end = [*filter(_can_be_listed, example_words(words)), *words.words[-2:]][:2]
    return {f"{start} → {end}": AxisExample(start, end)}


def class_lists(space: Space, labels: LabelSet | None) -> dict[str, str]:
    """The commonest words of each class, as they would be typed."""
    if labels is None:
        return {}
    lists = {}
    for place, name in enumerate(labels.classes[:MOST_CLASSES]):
        rows = np.flatnonzero(labels.labels == place)[:LISTED_OF_A_CLASS]
        words = (space.words[row] for row in rows)
        lists[class_name(name)] = " ".join(filter(_can_be_listed, words))
    return lists


def _can_be_listed(word: str) -> bool:
    return len(word.split()) == 1
