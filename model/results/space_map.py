"""One state of a map in figures and in words, and the neighbours of a word that is picked on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Ints
from ..experiment.map_frames import MapAxes
from ..experiment.record import latest_step
from ..questions import Argument, Parameter, Question, typed
from ..text.labels import LabelSet
from ..text.user_input import find_word
from ..vectors.space import Space
from ..vectors.table import RunName
from .map_layout import ENDS, MapLayout, Mapper
from .neighbours import listed
from .readable import Readable
from .words import Neighbour, label_of, nearest_words


@dataclass(frozen=True)
class MappedWord:
    word: str
    label: str | None
    x: float
    y: float


@dataclass(frozen=True)
class MapInRun:
    variance: float | None
    places: list[MappedWord]


@dataclass(frozen=True)
class SpaceMap(Readable):
    finding: str | None
    axes: MapAxes
    missing: list[str]
    runs: dict[RunName, MapInRun]


@dataclass(frozen=True)
class Picked:
    word: str
    label: str | None
    neighbours: dict[int | None, dict[RunName, list[Neighbour]]] = field(repr=False)
    """At each step whose weights are stored, or under None where the map has one frame."""

    def stored_step(self, step: int | None) -> int | None:
        steps = [stored for stored in self.neighbours if stored is not None]
        return latest_step(steps, step) if steps else None


def map_words(
    space: Space,
    labels: LabelSet | None = None,
    axes: MapAxes = "pca",
    ends: Sequence[str | None] = (None,) * 4,
    words: str = "",
) -> SpaceMap:
    """`ends` are the words at the left, right, bottom and top of own axes."""
    return describe_map(Mapper(space, labels).lay_out(axes, ends, words))


def describe_map(layout: MapLayout) -> SpaceMap:
    runs = {}
    for run in layout.space.runs:
        points = layout.place(run, layout.rows)[-1].astype(float).round(5).tolist()
        places = [
            MappedWord(layout.space.words[row], label_of(row, layout.labels), x, y)
            for row, (x, y) in zip(layout.rows.tolist(), points, strict=True)
        ]
        runs[run] = MapInRun(layout.variance.get(run), places)
    return SpaceMap(finding_of(layout, layout.rows), layout.axes, layout.missing, runs)


def pick(layout: MapLayout, typed: str) -> Picked:
    """Finds the word's neighbours in the full space, and not just on the map."""
    row, labels = find_word(typed, layout.space.word_list), layout.labels
    states: Mapping[Any, Space] = layout.snapshots or {None: layout.space}
    found = {step: nearest_words(row, space, labels) for step, space in states.items()}
    return Picked(layout.space.words[row], label_of(row, labels), found)


def finding_of(layout: MapLayout, shown: Ints) -> str | None:
    """The finding of a map of one's own words or axes. The usual map has that of the measures."""
    others = np.setdiff1d(shown, [row for end in layout.ends for row in end])
    if layout.ends and len(others):
        return _of_own_axes(layout, others)
    if layout.is_listed and len(layout.rows) > len(layout.typed):
        # The real model chose these neighbours, so the control cannot be judged on them.
        typed = " and ".join(f"“{layout.space.words[row]}”" for row in layout.typed)
        return f"A map needs more words than {typed}, so we added some of the most similar ones."
    return _of_a_list(layout.space, shown) if layout.is_listed and len(shown) > 1 else None


def finding_of_pick(picked: Picked, step: int | None) -> str:
    def nearest_three(near: list[Neighbour]) -> str:
        return listed([neighbour.word for neighbour in near[:3]])

    real, control = map(nearest_three, picked.neighbours[picked.stored_step(step)].values())
    return (
        f"The words most like “{picked.word}”, its neighbours, are {real}. "
        f"In the control, they are {control}."
    )


def _of_own_axes(layout: MapLayout, others: Ints) -> str:
    words = layout.space.words
    real, control = (
        [words[row] for row in others[layout.place(run, others)[-1].argmax(axis=0)]]
        for run in layout.space.runs
    )
    right, up = (words[layout.ends[end][0]] for end in (1, 3))
    return (
        f"Furthest toward “{right}” lies “{real[0]}”, and furthest toward “{up}” lies “{real[1]}”. "
        f"In the control, they are “{control[0]}” and “{control[1]}”."
    )


def _of_a_list(space: Space, rows: Ints) -> str:
    def closest_pair(run: RunName) -> str:
        unit = space.runs[run].unit(rows)
        cosines = unit @ unit.T
        np.fill_diagonal(cosines, -np.inf)
        pair = np.unravel_index(cosines.argmax(), cosines.shape)
        first, second = (space.words[rows[at]] for at in pair)
        return f"“{first}” and “{second}”"

    return (
        f"Of these {len(rows)} words, the most alike are {closest_pair('real')}. "
        f"In the control, they are {closest_pair('shuffled')}."
    )


def _map_of(
    mapper: Mapper, projection: MapAxes = "pca", ends: Sequence[str | None] = (), words: str = ""
) -> SpaceMap:
    """Every mapped word's place, and its place in the control."""
    return describe_map(mapper.lay_out(projection, ends, words))


_END = "The words at this end of an axis of your own."
MAP = Question(
    "map",
    _map_of,
    (
        Parameter("projection", MapAxes, "pca"),
        Argument("ends", tuple(typed(end, None, _END, "projection") for end in ENDS)),
        typed("words", "", "Map these words alone."),
    ),
)
