"""The words that have a vector each, and the ways to find one of them."""

import difflib
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice, product

import numpy as np

from ..arrays import Ints
from .tokens import lower_case, normalise

SUGGESTED_FROM = 30_000
"""Only the commonest words are offered for a slip: comparing with more takes too long."""

_MARKS_OF_A_KEY = re.compile(
    r"""
    ^(/c/[\w-]+/ | \w+://.*[/\#] | /?[A-Za-z]{2,6}[/:] | [▁Ġ])  # a language, an address, a space
    | [_|/\#:]([A-Z]{1,5}\$? | (?i:noun|verb|adj|adv|propn) | \d+)$  # a word class, or a sense
    | [/.-][nvajsr]([/.].*)?$ | </w>$
    """,
    re.VERBOSE,
)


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
        keys = self.keys_for(prefix) if self.place(prefix) is None else []
        found = chain(keys, (self.words[row] for row in islice(rows, limit)))
        return list(dict.fromkeys(found))[:limit]

    def keys_for(self, word: str) -> list[str]:
        """The entries that are this word with marks around it, such as /c/en/cat or cat_NOUN."""
        return self._keys.get(_as_in_a_key(word), [])

    def near_spellings(self, word: str, limit: int = 5) -> list[str]:
        keys, word = self.keys_for(word), _loosely(word)
        # Typing slips rarely touch both ends of a word, and comparing with all words is slow.
        likely = self._by_end.get(word[:1], []) + self._by_end.get(f"-{word[-2:]}", [])
        alike = {other for other in likely if abs(len(other) - len(word)) <= 2}
        near = difflib.get_close_matches(word, alike, n=limit, cutoff=0.7)
        found = chain(keys, (self.words[self._loose[other]] for other in near))
        return list(dict.fromkeys(found))[:limit]

    @cached_property
    def _keys(self) -> dict[str, list[str]]:
        keys = defaultdict(list)
        for key in self.index:
            if (word := _MARKS_OF_A_KEY.sub("", key)) not in ("", key):
                keys[_as_in_a_key(word)].append(key)
        return dict(keys)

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


def _as_in_a_key(word: str) -> str:
    return _loosely(word.replace("_", " "))


def _loosely(word: str) -> str:
    return lower_case(normalise(word))
