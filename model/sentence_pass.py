"""Asking a trained model about one sentence."""

from collections.abc import Sequence

import torch
from torch import Tensor

from .arrays import Floats
from .network import OneHead


class SentencePass:
    """One pass over a sentence, with the words at the `hidden` places unseen by later ones."""

    def __init__(self, model: OneHead, ids: Sequence[int], hidden: Sequence[int] = ()) -> None:
        mask = None
        if hidden:
            mask = torch.zeros(len(ids), len(ids), dtype=torch.bool)
            mask[:, list(hidden)] = True
            mask.fill_diagonal_(False)
        self.model = model
        self.attended = model.attend(torch.tensor([ids]), mask)

    def next_after(self, position: int) -> Floats:
        """Each word's probability of coming next."""
        return self.predict(self.attended.stream[0, position])

    def predict(self, vector: Tensor) -> Floats:
        probabilities: Floats = self.model.output(vector).softmax(dim=-1).detach().numpy()
        return probabilities
