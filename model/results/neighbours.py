"""One word of a space: its neighbours and its class, beside the control's."""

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
    return Neighbours(
        word,
        _finding(space, row, labels, only, runs),
        runs["real"].neighbours,
        row - space.first_word + 1,
        label,
        measured,
        None if measured or labels is None else _why_unmeasured(space, row, labels),
        runs,
    )


def _finding(
    space: Space,
    row: int,
    labels: LabelSet | None,
    only: Ints | None,
    runs: dict[RunName, NeighboursInRun],
) -> str:
    word, real, shuffled = space.words[row], runs["real"].neighbours, runs["shuffled"].neighbours
    if space.is_dealt:
        return (
            f"The words nearest to “{word}” are “{real[0].word}” and “{real[1].word}”. With the "
            f"vectors dealt at random they are “{shuffled[0].word}” and “{shuffled[1].word}”."
        )
    if labels is None or (label := labels.class_of(row)) is None:
        return (
            f"The word nearest to “{word}” is “{real[0].word}” in the real run, "
            f"and “{shuffled[0].word}” in the shuffled one."
        )
    share = neighbours_chance(
        labels, np.array([row]), space.word_list.ids if only is None else only
    )
    same = [sum(neighbour.label == label for neighbour in run) for run in (real, shuffled)]
    return (
        f"Of the {len(real)} words nearest to “{word}”, {same[0]} share its class, "
        f"{class_name(label)}, against {same[1]} in the shuffled run "
        f"and {share * len(real):.1f} by chance."
    )


def _why_unmeasured(space: Space, row: int, labels: LabelSet) -> str:
    word = space.words[row]
    if labels.class_of(row) is None:
        is_usual = labels.name == WORD_CLASS and len(labels.classes) == 4
        count = "four" if is_usual else len(labels.classes)
        return f"“{word}” is outside the {count} measured classes, so the probe gives it no class."
    if space.counts is not None and space.counts[row] < MIN_MEASURED_COUNT:
        return f"“{word}” occurs under {MIN_MEASURED_COUNT} times, so the measures leave it out."
    return f"The measures use only the commonest words of each class, and leave “{word}” out."


def word_examples(space: Space, labels: LabelSet | None) -> Examples:
    words = {word: {"word": word} for word in example_words(space.word_list, labels)}
    pairs = example_pairs(space.word_list)
    return words | {f"{a} & {b}": {"word": a, "second": b} for a, b in pairs}


AMONG = Parameter("among", Among, "all")
NEIGHBOURS_OF = Question("word", neighbours, (WORD, AMONG), examples=word_examples)
