"""Sampled softmax: a training step scores a few hundred words, and not the whole vocabulary."""

import torch
from torch import Tensor


class CandidateSampler:
    """Draws a step's targets plus other words, the frequent ones more often.

    Taking each word's log chance of being drawn off its score makes a softmax over the few an
    estimate of the softmax over all.
    """

    def __init__(self, counts: Tensor, size: int, targets: int, generator: torch.Generator) -> None:
        share = counts.double() / counts.sum()
        as_target = 1 - (1 - share) ** targets
        weight = (counts.double() + 1).sqrt()
        self._as_extra = (weight / weight.sum() * max(size - float(as_target.sum()), 64)).clamp(
            max=1
        )
        self._log_inclusion = (1 - (1 - as_target) * (1 - self._as_extra)).log().float()
        self._generator = generator

    def draw(self, targets: Tensor) -> tuple[Tensor, Tensor]:
        """The sorted ids of the words to score, and the log of each one's chance of being drawn."""
        chosen = torch.rand(len(self._as_extra), generator=self._generator) < self._as_extra
        chosen[targets.flatten()] = True
        ids = chosen.nonzero().squeeze(1)
        return ids, self._log_inclusion[ids]
