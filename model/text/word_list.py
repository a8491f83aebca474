"""The words that have a vector each, and the ways to find one of them."""

import difflib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, product

import numpy as np

from ..arrays import Ints
from .tokens import lower_case, normalise

SUGGESTED_FROM = 30_000
"""Only the commonest words are offered for a slip: comparing with more takes too long."""


@dataclass(frozen=True, eq=False)
class WordList:
    words: list[str] = field(repr=False)
    """One for each row, the commonest first where that is known."""
    first: int = 0
    """The row of the first true word. A corpus keeps row 0 for its unknown token."""
    counts: Ints | None = field(default=None, repr=False)
    hidden: Mapping[str, int] = field(default_factory=dict, repr=False)
    """The rows of censored words. They can be typed, but are never offered."""

    @cached_property
    def ids(self) -> Ints:
        return np.arange(self.first, len(self.words))

    @cached_property
    def index(self) -> dict[str, int]:
        rows = range(self.first, len(self.words))
        return dict(zip(self.words[self.first :], rows, strict=True))

    def place(self, word: str) -> int | None:
        """The row of the word as written, or else of the commonest that differs only in case."""
        if word in self.index:
            return self.index[word]
        if word in self.hidden:
            return self.hidden[word]
        # In Turkish, I is the capital of ı.
        spellings = (_loosely(word), _loosely(word.replace("I", "ı")))
        lookups = product(spellings, (self._loose, self._loosely_hidden))
        return next((rows[spelling] for spelling, rows in lookups if spelling in rows), None)

    def completions(self, prefix: str, limit: int = 8) -> list[str]:
        """The commonest words that begin with the prefix."""
        start = _loosely(prefix)
        rows = (row for word, row in self._loose.items() if word.startswith(start))
        return [self.words[row] for row in islice(rows, limit)]

    def near_spellings(self, word: str, limit: int = 5) -> list[str]:
        # Typing slips rarely touch both ends of a word, and comparing with all words is slow.
        word = _loosely(word)
        likely = self._by_end.get(word[:1], []) + self._by_end.get(f"-{word[-2:]}", [])
        alike = {other for other in likely if abs(len(other) - len(word)) <= 2}
        near = difflib.get_close_matches(word, alike, n=limit, cutoff=0.7)
        return [self.words[self._loose[other]] for other in near]

    @cached_property
    def _loose(self) -> dict[str, int]:
        return _by_loose_spelling(self.index)

    @cached_property
    def _loosely_hidden(self) -> dict[str, int]:
        return _by_loose_spelling(self.hidden)

    @cached_property
    def _by_end(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for word in islice(self._loose, SUGGESTED_FROM):
            groups[word[:1]].append(word)
            groups[f"-{word[-2:]}"].append(word)
        return dict(groups)


def _by_loose_spelling(index: Mapping[str, int]) -> dict[str, int]:
    rows: dict[str, int] = {}
    for word, row in index.items():
        rows.setdefault(_loosely(word), row)
    return rows


def _loosely(word: str) -> str:
    return lower_case(normalise(word))
