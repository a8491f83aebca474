"""Every head's attention on one text."""

import base64
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...arrays import Floats
from .guesses import NextToken


@dataclass(frozen=True)
class HeadScores:
    """The mean share of attention paid to a kind of token. None if the text has no such token."""

    previous: float | None
    first: float | None
    repeated: float | None  # other copies of the same token
    induction: float | None = None  # the token after an earlier copy
    following: float | None = None  # these two only in an encoder
    last: float | None = None


@dataclass(frozen=True)
class LayerHeads:
    layer: int
    kind: str
    matrix: int | None  # this layer's index in the attention array; None if it has no matrix
    heads: list[HeadScores]
    note: str | None  # why there is no matrix


@dataclass(frozen=True)
class HeadsResult:
    model: str
    tokens: list[str]
    layers: list[LayerHeads]
    uniform: HeadScores  # the control: a head that spreads its attention evenly
    next: list[NextToken]  # in an encoder, the guesses for the text's one blank, if it has one
    looks_ahead: bool = False
    ends: list[int] = field(default_factory=list)  # where in the text each token ends
    closing: int = 0  # how many tokens were added after the text, as [SEP] is


@dataclass(frozen=True)
class HeadMaps:
    """Every head's scores with its matrix, packed small enough to store and to pass around."""

    scores: HeadsResult
    packed: str = field(repr=False)

    @classmethod
    def of(cls, scores: HeadsResult, weights: Floats) -> "HeadMaps":
        return cls(scores, base64.b64encode(weights.astype("<f2").tobytes()).decode())

    @cached_property
    def weights(self) -> Floats:
        """(matrix, head, query, key)"""
        size, heads = len(self.scores.tokens), max(len(it.heads) for it in self.scores.layers)
        return np.frombuffer(base64.b64decode(self.packed), "<f2").reshape(-1, heads, size, size)

    def of_layer(self, layer: int) -> Floats:
        """(head, query, key)"""
        weights: Floats = self.weights[self.scores.layers[layer].matrix].astype(float)
        return weights
