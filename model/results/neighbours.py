"""One word of a space: its neighbours and its class, beside the control's."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..arrays import Ints
from ..questions import Examples, Parameter, Question
from ..text.labels import MIN_MEASURED_COUNT, WORD_CLASS, LabelSet, class_name
from ..text.user_input import example_words, find_word
from ..vectors.measures import neighbours_chance
from ..vectors.space import Space
from ..vectors.table import RunName
from .inputs import WORD
from .readable import Readable
from .similarity import example_pairs
from .words import Neighbour, label_of, nearest_words, probe_reading

Among = Literal["all", "measured"]

# Model-written: words whose neighbours anyone can judge.
VIVID_WORDS = ("guitar", "pizza", "Monday", "purple")


@dataclass(frozen=True)
class NeighboursInRun:
    neighbours: list[Neighbour]
    probe: dict[str, float] | None


@dataclass(frozen=True)
class Neighbours(Readable):
    word: str
    finding: str
    neighbours: list[Neighbour] = field(repr=False)
    """Those of the real run."""
    rank: int
    """Its place among the space's words, from 1."""
    label: str | None
    measured: bool
    note: str | None
    same_label: str | None
    """How many of the neighbours have its label, beside the control and chance, as a sentence."""
    runs: dict[RunName, NeighboursInRun]


def neighbours(
    space: Space, word: str, labels: LabelSet | None = None, among: Among = "all"
) -> Neighbours:
    """A word's ten neighbours, and those that it has in the control. 404 with `suggestions`."""
    row = find_word(word, space.word_list)
    word, label = space.words[row], label_of(row, labels)
    only = labels.measured if labels and among == "measured" else None
    has_class = labels is not None and labels.class_of(row) is not None
    runs = {
        run: NeighboursInRun(
            nearest,
            probe_reading(row, space.scores(labels)[run].probabilities, labels)
            if labels and has_class
            else None,
        )
        for run, nearest in nearest_words(row, space, labels, only).items()
    }
    measured = labels is not None and row in labels.measured
    closest = [near.word for near in runs["real"].neighbours[:3]]
    return Neighbours(
        word,
        f"To the model, “{word}” is most like {listed(closest)}.",
        runs["real"].neighbours,
        row - space.first_word + 1,
        label,
        measured,
        None if measured or labels is None else _why_unmeasured(space, row, labels),
        _same_label(space, row, labels, only, runs) if labels else None,
        runs,
    )


def listed(words: Sequence[str]) -> str:
    """As in “a”, “b” and “c”."""
    *others, last = (f"“{word}”" for word in words)
    return f"{', '.join(others)} and {last}" if others else last


def _same_label(
    space: Space,
    row: int,
    labels: LabelSet,
    only: Ints | None,
    runs: dict[RunName, NeighboursInRun],
) -> str | None:
    if (label := labels.class_of(row)) is None:
        return None
    share = neighbours_chance(
        labels, np.array([row]), space.word_list.ids if only is None else only
    )
    real, control = ([near.label for near in in_run.neighbours] for in_run in runs.values())
    return (
        f"“{space.words[row]}” is labelled “{class_name(label)}”, and it shares that label with "
        f"{real.count(label) or 'none'} of its {len(real)} neighbours. In the control it shares "
        f"it with {control.count(label) or 'none'}, against {share * len(real):.1f} by chance."
    )


def _why_unmeasured(space: Space, row: int, labels: LabelSet) -> str:
    word = space.words[row]
    if labels.class_of(row) is None:
        groups = "types of word" if labels.name == WORD_CLASS else "groups"
        return (
            f"“{word}” is in none of the {len(labels.classes)} {groups} that we measure, "
            "so the probe makes no guess about it."
        )
    if space.counts is not None and space.counts[row] < MIN_MEASURED_COUNT:
        return f"“{word}” occurs under {MIN_MEASURED_COUNT} times, so our scores leave it out."
    return f"Our scores use only the commonest words with each label, so they leave “{word}” out."


def word_examples(space: Space, labels: LabelSet | None) -> Examples:
    first, *rest = example_words(space.word_list, labels)
    vivid = (word for word in VIVID_WORDS if word in space.word_list.index)
    words = {word: {"word": word} for word in [*dict.fromkeys((first, *vivid, *rest))][:5]}
    pairs = example_pairs(space.word_list)
    return words | {f"{a} & {b}": {"word": a, "second": b} for a, b in pairs}


AMONG = Parameter("among", Among, "all")
NEIGHBOURS_OF = Question("word", neighbours, (WORD, AMONG), examples=word_examples)
