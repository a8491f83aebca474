"""An n-gram model, which predicts the next word by counting what followed the last n − 1 words.

It uses interpolated Kneser-Ney smoothing (Chen and Goodman, 1998). A little is taken off every
count and shared out according to the next shorter context, so that no word is impossible. The
shorter contexts do not count how often a word followed them, but after how many different words.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats, Ints

LONGEST_NGRAM = 4
DISCOUNT = 0.8


@dataclass(frozen=True)
class _Counts:
    keys: Ints
    """The n-grams in order. Each is one number, whose digits are the ids of its words."""
    before: Ints
    """The sum of the counts before each key, and then the sum of them all."""

    @classmethod
    def of(cls, keys: Ints) -> "_Counts":
        distinct, counts = np.unique(keys, return_counts=True)
        return cls(distinct, np.append(0, counts.cumsum()).astype(np.int32))

    def between(self, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
        """The sum of the counts in this range of keys, and how many different keys it has."""
        low, high = self.keys.searchsorted(first), self.keys.searchsorted(stop)
        return self.before[high] - self.before[low], high - low


class NgramModel:
    """The counts of one text, for every n up to `LONGEST_NGRAM`.

    A context is an array (…, n − 1) of ids, so its length chooses n. An id of −1 stands for a word
    before the start of the text. The contexts and the words broadcast.
    """

    def __init__(self, ids: Ints, vocabulary: int) -> None:
        self.vocabulary = vocabulary
        self._seen = [
            _Counts.of(self._keys(sliding_window_view(ids, n))) for n in range(1, LONGEST_NGRAM + 1)
        ]
        self._continued = [
            _Counts.of(longer.keys % vocabulary**n) for n, longer in enumerate(self._seen[1:], 1)
        ]

    def counts(self, context: Ints, words: Ints) -> tuple[Ints, Ints]:
        """How often each word followed the context, and how often any word did."""
        own, total, _ = self._look_up(self._seen[context.shape[-1]], context, words)
        return own, total

    def probabilities(self, context: Ints, words: Ints) -> Floats:
        """From the shortest context to the whole one, each refines the last one's estimate."""
        longest = context.shape[-1]
        found: Floats = np.array(1 / self.vocabulary)
        for length, table in enumerate([*self._continued[:longest], self._seen[longest]]):
            own, total, different = self._look_up(table, context[..., longest - length :], words)
            mixed = np.maximum(own - DISCOUNT, 0) + DISCOUNT * different * found
            found = np.where(total > 0, mixed / np.maximum(total, 1), found)
        return found

    def loss(self, windows: Ints, n: int) -> float:
        """On every word but the first of each window (B, T + 1), as a network is scored."""
        padded = np.pad(windows.astype(np.int64), ((0, 0), (n - 1, 0)), constant_values=-1)
        ngrams = sliding_window_view(padded, n, axis=1)[:, 1:]  # (B, T, n)
        return float(-np.log(self.probabilities(ngrams[..., :-1], ngrams[..., -1])).mean())

    def _look_up(self, table: _Counts, context: Ints, words: Ints) -> tuple[Ints, Ints, Ints]:
        # A context that reaches back before the text has a negative key, and so matches nothing.
        first = self._keys(context) * self.vocabulary
        own, _ = table.between(first + words, first + words + 1)
        return own, *table.between(first, first + self.vocabulary)

    def _keys(self, ngrams: Ints) -> Ints:
        digits = self.vocabulary ** np.arange(ngrams.shape[-1], dtype=np.int64)[::-1]
        keys: Ints = ngrams @ digits
        return keys
