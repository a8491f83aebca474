"""One gradient step on one prediction, taken by a private copy of a model."""

import copy
from collections.abc import Sequence

import torch

from .moment import Moment
from .one_head import OneHead


def before_and_after(
    shared: OneHead, ids: Sequence[int], target: int, rate: float
) -> tuple[Moment, Moment]:
    model, inputs = copy.deepcopy(shared).requires_grad_(True), torch.tensor([ids])

    def look() -> tuple[Moment, torch.Tensor]:
        attended = model.attend(inputs)
        loss = -model.output(attended.stream[0, -1]).log_softmax(dim=-1)[target]
        cosines = torch.cosine_similarity(attended.queries[0, -1:], attended.keys[0])
        moment = Moment(
            loss.item(),
            (-loss).exp().item(),
            attended.scores[0, -1].tolist(),
            cosines.clamp(-1, 1).acos().rad2deg().tolist(),
            attended.weights[0, -1].tolist(),
        )
        return moment, loss

    before, loss = look()
    torch.autograd.backward(loss)
    with torch.no_grad():
        for weights in model.parameters():
            assert weights.grad is not None
            weights.sub_(rate * weights.grad)
        return before, look()[0]
