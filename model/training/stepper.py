"""One model, one text, one optimiser: the training step."""

import numpy as np
import torch
from torch import Tensor
from torch.optim.adamw import adamw

from ..arrays import Ints
from ..experiment.recipe import Recipe
from ..network.one_head import OneHead
from ..network.sampled_softmax import CandidateSampler
from ..network.sliced_loss import sliced_loss


def native_precision() -> torch.dtype:
    """bfloat16 where the processor multiplies it natively; emulated, it is slower than float32."""
    abilities = torch.cpu.get_capabilities()
    native = abilities.get("amx_bf16") or abilities.get("avx512_bf16")
    return torch.bfloat16 if native else torch.float32


def initial_model(vocabulary: int, recipe: Recipe, seed: int) -> OneHead:
    """The untrained model that both runs of an experiment start from.

    The weights are PyTorch's defaults, from a private generator, as threads share the global one.
    """
    generator, bound = torch.Generator().manual_seed(seed), recipe.dim**-0.5
    model = OneHead(vocabulary, recipe.dim, recipe.context).requires_grad_(False)
    for name, weights in model.named_parameters():
        if name in ("embedding.weight", "position.weight"):
            weights.normal_(0, recipe.embedding_std, generator=generator)
        else:
            weights.uniform_(-bound, bound, generator=generator)
    return model.requires_grad_()


class _AdamW:
    """torch's fused update, without its optimiser class, which takes two seconds to import."""

    def __init__(self, parameters: list[Tensor], betas: tuple[float, float], decay: float) -> None:
        self._parameters, self._betas, self._decay = parameters, betas, decay
        self._means = [torch.zeros_like(parameter) for parameter in parameters]
        self._squares = [torch.zeros_like(parameter) for parameter in parameters]
        self._counts = [torch.zeros(()) for _ in parameters]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        gradients = [weights.grad for weights in self._parameters if weights.grad is not None]
        adamw(
            *(self._parameters, gradients, self._means, self._squares, [], self._counts),
            fused=True,
            amsgrad=False,
            beta1=self._betas[0],
            beta2=self._betas[1],
            lr=rate,
            weight_decay=self._decay,
            eps=1e-8,
            maximize=False,
        )


class Stepper:
    """Trains `model` in place on windows drawn at random from the running text `ids`."""

    def __init__(
        self,
        model: OneHead,
        ids: Ints,
        recipe: Recipe,
        seed: int,
        precision: torch.dtype | None = None,
    ) -> None:
        self.model, self.recipe = model, recipe
        self.precision = precision or native_precision()
        self.steps_taken = 0
        self._text = torch.from_numpy(ids.astype(np.int64))
        self._generator = torch.Generator().manual_seed(seed)
        named = dict(model.named_parameters())
        tables = [named.pop(name) for name in ("embedding.weight", "output.weight")]
        self._optimisers = [
            _AdamW(list(tables), recipe.betas, recipe.weight_decay),
            _AdamW(list(named.values()), recipe.betas, recipe.head_decay),
        ]
        words = model.output.out_features
        self._sampler = None
        if recipe.candidates is not None and recipe.candidates < words:
            self._sampler = CandidateSampler(
                torch.bincount(self._text, minlength=words),
                size=recipe.candidates,
                targets=recipe.windows * recipe.context,
                generator=self._generator,
            )

    def step(self) -> float:
        """Take one step and return its loss, which is an estimate under sampled softmax."""
        self.model.zero_grad()
        loss = self._loss(self._draw_windows())
        torch.autograd.backward(loss)
        for optimiser in self._optimisers:
            optimiser.step(self.recipe.learning_rate_at(self.steps_taken))
        self.steps_taken += 1
        return loss.item()

    def _loss(self, windows: Tensor) -> Tensor:
        """The mean next-word loss on windows (B, T + 1)."""
        inputs, targets = windows[:, :-1], windows[:, 1:].flatten()  # (B, T) and (B × T,)
        weight: Tensor = self.model.output.weight  # (V, D)
        bias: Tensor = self.model.output.bias  # (V,)
        if self._sampler:
            ids, log_inclusion = self._sampler.draw(targets)
            weight, bias = weight.index_select(0, ids), bias.index_select(0, ids) - log_inclusion
            targets = torch.searchsorted(ids, targets)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.precision == torch.bfloat16):
            stream = self.model.attend(inputs).stream  # (B, T, D)
        if self.recipe.dropout:
            stream = stream * self._draw_dropout(inputs)
        return sliced_loss(stream.flatten(0, 1), weight, bias, targets, self.precision)

    def _draw_windows(self) -> Tensor:
        every = self._text.unfold(0, self.recipe.context + 1, 1)  # a view: nothing is copied
        return every[torch.randint(len(every), (self.recipe.windows,), generator=self._generator)]

    def _draw_dropout(self, inputs: Tensor) -> Tensor:
        share = 1 - self.recipe.dropout
        chances = torch.rand(*inputs.shape, self.recipe.dim, generator=self._generator)
        return (chances < share) / share
