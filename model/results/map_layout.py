"""Which words a map shows, and along which two axes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, unit_rows
from ..errors import InputError, NotFoundError, blaming
from ..experiment.map_frames import MapAxes
from ..text.labels import LabelSet
from ..text.user_input import example_words, find_words
from ..vectors.projection import MOST_MAPPED, Axes
from ..vectors.remembering import once, remembered
from ..vectors.space import Space
from ..vectors.table import RunName, VectorTable
from .words import nearest_words

ENDS = ("left", "right", "down", "up")
MOST_LISTED, FEWEST_LISTED, MOST_AT_AN_END = 200, 3, 50
COMPANIONS = 5
"""With too few typed words to span a map, each brings this many of its neighbours."""
MOST_ADDED = 1000
"""A label set of up to this many words is mapped whole, however rare they are."""

# Model-written.
_EXAMPLE_AXES = (("he", "she"), ("small", "big"), ("small", "large"), ("bad", "good"))

Placing = Callable[[RunName, Ints], Floats]


@dataclass(frozen=True)
class MapLayout:
    space: Space
    labels: LabelSet | None
    axes: MapAxes
    rows: Ints
    place: Placing
    """Gives the places of any rows in a run, as an array of shape (frames, rows, 2)."""
    steps: list[int] = field(default_factory=list)
    """One for each frame, where the map follows the training. Otherwise there is one frame."""
    snapshots: dict[int, Space] = field(default_factory=dict)
    """Where it follows the training, the space at each step whose weights were stored."""
    variance: dict[RunName, float] = field(default_factory=dict)
    """The share that lies along the axes, for PCA."""
    ends: list[list[int]] = field(default_factory=list)
    """For the user's own axes, the words at the left, the right, the bottom and the top."""
    typed: list[int] = field(default_factory=list)
    """The words that were typed to be mapped alone."""
    missing: list[str] = field(default_factory=list)
    """Typed words that the space lacks."""

    @property
    def is_listed(self) -> bool:
        return bool(self.typed)


class Mapper:
    """Lays out the maps of a space."""

    def __init__(self, space: Space, labels: LabelSet | None) -> None:
        self.space, self.labels = space, labels

    @cached_property
    def rows(self) -> Ints:
        """The words on the map, unless some were typed."""
        commonest, labels = self.space.word_list.ids[:MOST_MAPPED], self.labels
        is_small = labels is not None and len(labels.measured) <= MOST_ADDED
        return np.union1d(commonest, labels.measured) if labels and is_small else commonest

    def usual(self) -> MapLayout:
        """Along the principal components of the measured words. Their classes play no part."""
        fitted = self.labels.measured if self.labels else self.rows
        key = self.labels.hash if self.labels else ""
        axes = once(_axes_by_labels(self.space), key, lambda: self._principal(fitted))
        return self._along("pca", self.rows, axes)

    def lay_out(
        self, axes: MapAxes = "pca", ends: Sequence[str | None] = (None,) * 4, words: str = ""
    ) -> MapLayout:
        """`words` are mapped alone. An end that is None gets an example."""
        space, is_listed = self.space, bool(words.strip())
        typed, missing = _listed(space, words) if is_listed else ([], [])
        rows = _with_company(space, typed) if is_listed else self.rows
        if axes == "umap":
            layout = MapLayout(space, self.labels, axes, rows, _stored_umap(space))
        elif axes == "own":
            groups, lost = _ends(space, ends)
            if not is_listed:  # the ends' own words lie far out in any space, and dwarf the others
                others = np.setdiff1d(rows, np.concatenate(groups))
                rows = others if len(others) >= FEWEST_LISTED else rows
            own = {run: _between(table, groups) for run, table in space.runs.items()}
            layout = replace(self._along(axes, rows, own), variance={}, ends=groups)
            missing = missing + lost
        else:
            layout = self._along(axes, rows, self._principal(rows)) if is_listed else self.usual()
        return replace(layout, typed=typed, missing=missing)

    def _principal(self, rows: Ints) -> dict[RunName, Axes]:
        return {run: Axes.of(table.unit(rows)) for run, table in self.space.runs.items()}

    def _along(self, kind: MapAxes, rows: Ints, axes: dict[RunName, Axes]) -> MapLayout:
        def place(run: RunName, rows: Ints) -> Floats:
            return axes[run].place(self.space.runs[run].unit(rows))[None]

        variance = {run: found.variance for run, found in axes.items()}
        return MapLayout(self.space, self.labels, kind, rows, place, variance=variance)


def example_ends(space: Space) -> list[str]:
    known = space.word_list.index
    pairs = [pair for pair in _EXAMPLE_AXES if all(word in known for word in pair)]
    if len(pairs) >= 2 and pairs[0][0] != pairs[1][0]:
        return [*pairs[0], *pairs[1]]
    return example_words(space.word_list)[:4]


@blaming("words")
def _listed(space: Space, words: str) -> tuple[list[int], list[str]]:
    found = find_words(words, space.word_list, MOST_LISTED)
    return found.ids, found.missing


def _with_company(space: Space, typed: list[int]) -> Ints:
    lonely = typed if len(typed) < FEWEST_LISTED else []
    near = (nearest_words(row, space, None)["real"][:COMPANIONS] for row in lonely)
    companions = [space.word_list.index[other.word] for words in near for other in words]
    return np.unique([*typed, *companions])


def _ends(space: Space, typed: Sequence[str | None]) -> tuple[list[list[int]], list[str]]:
    groups: list[list[int]] = []
    missing = []
    for name, text, example in zip(ENDS, typed, example_ends(space), strict=True):
        with blaming(name):
            found = find_words(example if text is None else text, space.word_list, MOST_AT_AN_END)
            if len(groups) % 2 and set(found.ids) == set(groups[-1]):
                raise InputError("Both ends have the same words. Make them differ to get an axis.")
        groups.append(found.ids)
        missing += found.missing
    return groups, missing


def _between(table: VectorTable, groups: list[list[int]]) -> Axes:
    """A word's place on each axis is its cosine with the line from one end to the other."""
    lines = np.stack([table.axis(*groups[:2]), table.axis(*groups[2:])])
    return Axes(np.zeros_like(lines[0]), unit_rows(lines).T, 0)


@remembered
def _axes_by_labels(space: Space) -> dict[str, dict[RunName, Axes]]:
    return {}


def _stored_umap(space: Space) -> Placing:
    if (points := space.umap) is None:
        raise NotFoundError(f"The UMAP map of “{space.name}” has not been made yet.")
    return lambda run, rows: points[run][rows][None]
