"""Asking a trained model about one sentence.

It takes `OneHead`'s steps under the same names, in NumPy, and is tested equal to it. On so few
words, torch would spend five times as long on its own bookkeeping as on the sums.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Floats, softmax

Weights = Mapping[str, Floats]
_EVERY = slice(None)


class SentencePass:
    def __init__(self, weights: Weights, ids: Sequence[int]) -> None:
        self._model = weights
        length = len(ids)
        self.held = weights["embedding.weight"][list(ids)] + weights["position.weight"][:length]
        self.queries, self.keys, self.values = (  # (T, D) each
            self.held @ weights[f"{name}.weight"].T for name in ("query", "key", "value")
        )
        matches = self.queries @ self.keys.T / math.sqrt(self.held.shape[1])  # (T, T)
        self.scores = np.where(np.tri(length, dtype=bool), matches, -np.inf)
        self.weights = softmax(self.scores)
        self.mixed = self.weights @ self.values  # (T, D)
        self.stream = self.held + self.mixed

    def next_after(self, position: int) -> Floats:
        """Each word's probability of coming next."""
        return self.predict(self.stream[position])

    def streams_hiding(self, variants: Sequence[Sequence[int]]) -> Floats:
        """(variants, D): the last word's, with each variant's earlier places unseen."""
        scores = np.tile(self.scores[-1], (len(variants), 1))  # with one layer, no other row counts
        for row, places in zip(scores, variants, strict=True):
            row[list(places)] = -np.inf
        streams: Floats = self.held[-1] + softmax(scores) @ self.values
        return streams

    def predict(self, vectors: Floats) -> Floats:
        return softmax(self.next_scores(vectors))

    def next_scores(self, vectors: Floats, words: list[int] | slice = _EVERY) -> Floats:
        """(…, D) -> (…, words)"""
        output, bias = self._model["output.weight"][words], self._model["output.bias"][words]
        return vectors.astype(np.float32, copy=False) @ output.T + bias
