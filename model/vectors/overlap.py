"""The words that two spaces both have, and how many neighbours each keeps."""

from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Ints
from ..text.word_list import WordList
from .measures import nearest
from .remembering import once, remembered
from .space import Space
from .table import VectorTable

MOST_COMPARED = 4000
"""Finding every word's neighbours compares each with every other, so it stops at this many."""


@dataclass(frozen=True, eq=False)
class ComparedSpace:
    """One space's part in a comparison. It does not keep the `Space` itself alive."""

    name: str
    words: WordList
    table: VectorTable
    rows: Ints
    """The rows of the words that both spaces have, in the same order on both sides."""
    second_seed: "ComparedSpace | None" = None

    def word(self, place: int) -> str:
        return self.words.words[int(self.rows[place])]

    @cached_property
    def near(self) -> Ints:
        """The places of the neighbours of each of the first `MOST_COMPARED` words."""
        return nearest(self.table.rows(self.rows[:MOST_COMPARED]))

    def kept_in(self, other: "ComparedSpace") -> Ints:
        """For each compared word, how many of its neighbours it has in the other space too."""
        counts: Ints = (self.near[:, :, None] == other.near[:, None, :]).sum(axis=(1, 2))
        return counts


BothSpaces = tuple[ComparedSpace, ComparedSpace]


def sides(space: Space, other: Space) -> BothSpaces:
    def match() -> BothSpaces:
        rows = _common_rows(space, other)
        return _side(space, rows[:, 0]), _side(other, rows[:, 1])

    return once(_comparisons(space), other, match)


@remembered
def _comparisons(space: Space) -> WeakKeyDictionary[Space, BothSpaces]:
    return WeakKeyDictionary()


def _side(space: Space, rows: Ints) -> ComparedSpace:
    side = ComparedSpace(space.name, space.word_list, space.runs["real"], rows)
    if space.twin is None:
        return side
    return replace(side, second_seed=replace(side, table=VectorTable.of(space.twin)))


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
