"""The model's forward pass in NumPy, on one sentence. Every page of the small model runs this.

It takes `OneHead`'s steps under the same names, and is tested equal to it. It spares the server
from importing torch, which on so few words would also spend most of its time on bookkeeping.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from ..arrays import Floats, softmax

ModelWeights = Mapping[str, Floats]
_ALL = slice(None)


class SentencePass:
    """With `last_only`, only the last word attends. Writing needs no more, and it is quicker."""

    def __init__(self, model: ModelWeights, ids: Sequence[int], last_only: bool = False) -> None:
        self._model = model
        length, attending = len(ids), slice(-1, None) if last_only else _ALL
        self.held = model["embedding.weight"][list(ids)] + model["position.weight"][:length]
        self.queries = self.held[attending] @ model["query.weight"].T  # (T, D)
        # `matches` is queries @ keys.T and `mixed` is weights @ values. Multiplied in this order,
        # neither needs a key or a value for every word.
        matches = self.queries @ model["key.weight"] @ self.held.T  # (T, T)
        self.scores = matches / math.sqrt(self.held.shape[1])
        if not last_only:
            self.scores = np.where(np.tri(length, dtype=bool), self.scores, -np.inf)
        self.weights = softmax(self.scores)
        self.mixed = self.weights @ self.held @ model["value.weight"].T  # (T, D)
        self.stream = self.held[attending] + self.mixed

    @cached_property
    def keys(self) -> Floats:
        return self.held @ self._model["key.weight"].T

    @cached_property
    def values(self) -> Floats:
        return self.held @ self._model["value.weight"].T

    def stream_with(self, weights: Floats) -> Floats:
        """The last word's stream if it had these attention weights: (…, T) -> (…, D)."""
        stream: Floats = self.held[-1] + weights @ self.values
        return stream

    def streams_hiding(self, variants: Sequence[Sequence[int]]) -> Floats:
        """The last word's stream for each list of earlier places to hide: (variants, D)."""
        scores = np.tile(self.scores[-1], (len(variants), 1))  # with one layer, no other row counts
        for row, places in zip(scores, variants, strict=True):
            row[list(places)] = -np.inf
        return self.stream_with(softmax(scores))

    def next_after(self, position: int) -> Floats:
        """Each word's probability of coming next."""
        return self.predict(self.stream[position])

    def predict(self, streams: Floats) -> Floats:
        return softmax(self.next_scores(streams))

    def next_scores(self, streams: Floats, words: list[int] | slice = _ALL) -> Floats:
        """The output layer, which gives the logits: (…, D) -> (…, words)."""
        output, bias = self._model["output.weight"][words], self._model["output.bias"][words]
        return streams.astype(output.dtype, copy=False) @ output.T + bias
