"""The whole model: one attention head between an embedding table and an output layer.

Axis names: B windows in a batch, T positions in a window, D numbers in a vector, V words in the
vocabulary. Training runs `attend`, and passes its stream and the output layer to `sliced_loss.py`.
The pages run the same steps in NumPy, in `sentence_pass.py`, so that the server needs no torch.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from ..arrays import Floats


@dataclass(frozen=True)
class Attended:
    """Every step of one pass, by name."""

    held: Tensor  # (B, T, D) the word's embedding plus its position's
    queries: Tensor  # (B, T, D) what each position looks for
    keys: Tensor  # (B, T, D) what each position can be found by
    values: Tensor  # (B, T, D) what each position hands over
    scores: Tensor  # (B, T, T) [query, key], minus infinity where masked
    weights: Tensor  # (B, T, T) each row sums to 1
    mixed: Tensor  # (B, T, D) the values, mixed by weight
    stream: Tensor  # (B, T, D) the residual stream: held + mixed


class OneHead(nn.Module):
    """Predicts each next word from the words so far."""

    def __init__(self, vocabulary: int, dim: int, context: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, dim)
        self.position = nn.Embedding(context, dim)
        self.query = nn.Linear(dim, dim, bias=False)
        self.key = nn.Linear(dim, dim, bias=False)
        self.value = nn.Linear(dim, dim, bias=False)
        self.output = nn.Linear(dim, vocabulary)

    def attend(self, ids: Tensor, hidden: Tensor | None = None) -> Attended:
        """Run the head on word ids (B, T). `hidden` (B, T, T) masks further [query, key] pairs."""
        length, dim = ids.shape[1], self.embedding.embedding_dim
        held = self.embedding(ids) + self.position.weight[:length]  # (B, T, D) + (T, D)

        queries, keys, values = self.query(held), self.key(held), self.value(held)  # (B, T, D) each

        # A position must not see the word that it is asked to predict, nor any after it.
        later = torch.ones(length, length, dtype=torch.bool).triu(diagonal=1)  # (T, T)
        masked = later if hidden is None else later | hidden
        mask = held.new_zeros(masked.shape).masked_fill(masked, -math.inf)

        # How well each query matches each key: mask + queries @ keys / √D, in one operation.
        # (T, T) + (B, T, D) @ (B, D, T) -> (B, T, T)
        scores = torch.baddbmm(mask, queries, keys.transpose(1, 2), alpha=1 / math.sqrt(dim))
        weights = scores.softmax(dim=-1)

        mixed = weights @ values  # (B, T, T) @ (B, T, D) -> (B, T, D)

        # The mix is added to what the position held; nothing is replaced.
        return Attended(held, queries, keys, values, scores, weights, mixed, held + mixed)

    def forward(self, ids: Tensor) -> Tensor:
        """The logits, a score for every word as the next one: (B, T) -> (B, T, V)."""
        logits: Tensor = self.output(self.attend(ids).stream)
        return logits

    def arrays(self) -> dict[str, Floats]:
        """A copy of the weights, by name."""
        return {name: tensor.numpy().copy() for name, tensor in self.state_dict().items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats]) -> "OneHead":
        """A model with its own copy of the given weights."""
        vocabulary, dim = arrays["embedding.weight"].shape
        copies = {name: torch.from_numpy(arrays[name].astype(np.float32)) for name in arrays}
        model = cls(vocabulary, dim, context=len(arrays["position.weight"]))
        model.load_state_dict(copies, assign=True)
        return model
