"""Asking a trained model about one sentence."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..arrays import Floats
from .one_head import OneHead


class SentencePass:
    def __init__(self, model: OneHead, ids: Sequence[int]) -> None:
        self._model, self._ids = model, torch.tensor([ids])
        self.attended = model.attend(self._ids)

    def next_after(self, position: int) -> Floats:
        """Each word's probability of coming next."""
        return self.predict(self.attended.stream[0, position])

    def next_hiding(self, variants: Sequence[Sequence[int]]) -> Floats:
        """(variants, V): the same at the end, with each variant's places unseen by later words."""
        length = self._ids.shape[1]
        mask = torch.zeros(len(variants), length, length, dtype=torch.bool)
        for row, places in enumerate(variants):
            mask[row, :, list(places)] = True
        mask &= ~torch.eye(length, dtype=torch.bool)
        return self.predict(self._model.attend(self._ids, mask).stream[:, -1])

    def predict(self, vector: Tensor | Floats) -> Floats:
        scores = self._model.output(torch.as_tensor(vector, dtype=torch.float32))
        probabilities: Floats = scores.softmax(dim=-1).numpy()
        return probabilities
