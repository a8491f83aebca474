"""The words that two spaces both have, and how many neighbours each keeps."""

from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats, Ints
from .measures import nearest
from .remembering import remembered
from .space import Space
from .table import VectorTable

MOST_COMPARED = 4000
"""Finding every word's neighbours compares each with every other, so it stops at this many."""


@dataclass(frozen=True, eq=False)
class ComparedSpace:
    """One space's part in a comparison. A word's place in `rows` is the same on both sides."""

    rows: Ints = field(repr=False)
    compared: Floats = field(repr=False)
    """The vectors of the first `MOST_COMPARED`."""
    second_seed: Floats | None = field(repr=False)

    @cached_property
    def near(self) -> Ints:
        return nearest(self.compared)

    @cached_property
    def kept_by_second_seed(self) -> Ints | None:
        return None if self.second_seed is None else shared(self.near, nearest(self.second_seed))


def shared(near: Ints, other: Ints) -> Ints:
    """For each word, how many neighbours are in both lists."""
    counts: Ints = (near[:, :, None] == other[:, None, :]).sum(axis=(1, 2))
    return counts


def sides(space: Space, other: Space) -> tuple[ComparedSpace, ComparedSpace]:
    known = _comparisons(space)
    if other not in known:
        rows = _common_rows(space, other)
        known[other] = _side(space, rows[:, 0]), _side(other, rows[:, 1])
    return known[other]


@remembered
def second_seed_table(space: Space) -> VectorTable | None:
    return None if space.second_seed is None else VectorTable.of(space.second_seed)


@remembered
def _comparisons(space: Space) -> WeakKeyDictionary[Space, tuple[ComparedSpace, ComparedSpace]]:
    return WeakKeyDictionary()


def _side(space: Space, rows: Ints) -> ComparedSpace:
    first, second_seed = rows[:MOST_COMPARED], second_seed_table(space)
    return ComparedSpace(
        rows, space.runs["real"].rows(first), second_seed.rows(first) if second_seed else None
    )


def _common_rows(space: Space, other: Space) -> Ints:
    """(words, 2), those that are common in both first. “London” meets “london” if it must."""
    if space.size > other.size:
        return _common_rows(other, space)[:, ::-1]
    here, there = space.word_list, other.word_list
    matched = {there.index[word]: row for word, row in here.index.items() if word in there.index}
    for word, row in here.index.items():
        if word not in there.index and (place := there.place(word)) is not None:
            matched.setdefault(place, row)
    rows: Ints = np.array([list(matched.values()), list(matched)], dtype=np.int64).T
    return rows[np.lexsort((rows.min(axis=1), rows.max(axis=1)))]
