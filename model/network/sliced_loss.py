"""The output layer and its cross-entropy loss, computed a slice of positions at a time.

Nearly all of a plain training step goes into the logits, which have one row for each position and
one column for each word. Here they never exist whole: a slice of rows that fits the processor's
cache is computed, turned into its gradient in place, and used up. Autograd does all the rest.
This one derivative is written out because autograd, slice by slice, makes a step a quarter slower.

Axis names: N positions, D numbers in a vector, V words.
"""

from typing import Any

import torch
from torch import Tensor

from .one_head import OneHead

SLICE_CELLS = 300_000


def sliced_loss(
    stream: Tensor, weight: Tensor, bias: Tensor, targets: Tensor, precision: torch.dtype
) -> Tensor:
    """`cross_entropy(stream @ weight.T + bias, targets)`, for a stream (N, D) and targets (N,)."""
    loss: Tensor = _SlicedLoss.apply(stream, weight, bias, targets, precision)  # type: ignore[no-untyped-call]
    return loss


class _SlicedLoss(torch.autograd.Function):
    """It finds the gradients on the way forward, while each slice's logits are at hand."""

    @staticmethod
    def forward(
        ctx: Any,
        stream: Tensor,
        weight: Tensor,
        bias: Tensor,
        targets: Tensor,
        precision: torch.dtype,
    ) -> Tensor:
        count, words = len(stream), len(weight)
        height = _slice_height(count, words)
        # A column of ones on the stream lets the products carry the bias, which saves two passes.
        rows = torch.cat([stream, torch.ones(count, 1)], dim=1).to(precision)  # (N, D + 1)
        layer = torch.cat([weight.T, bias[None]]).to(precision)  # (D + 1, V)
        weight = weight.to(precision)
        d_layer = torch.zeros(layer.shape)
        d_stream = torch.empty(stream.shape, dtype=precision)
        given = torch.empty(count, 1, dtype=precision)  # the probability given to each target
        buffer = torch.empty(height, words, dtype=precision)

        slices = (whole.split(height) for whole in (rows, d_stream, targets[:, None], given))
        for part, d_part, target, probability in zip(*slices, strict=True):
            table = torch.mm(part, layer, out=buffer[: len(part)])
            torch.softmax(table, dim=1, out=table)
            torch.gather(table, 1, target, out=probability)
            # The loss's gradient for the logits is the probabilities, less 1 at the target.
            table.scatter_(1, target, probability - 1)
            torch.mm(table, weight, out=d_part)
            if precision == torch.float32:
                d_layer.addmm_(part.T, table)
            else:
                d_layer += part.T @ table  # summed in float32, so that rounding does not pile up

        ctx.save_for_backward(d_stream.float(), d_layer)
        return -given.float().clamp_min(1e-38).log().mean()

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor | None, ...]:
        d_stream, d_layer = ctx.saved_tensors
        scale = d_loss / len(d_stream)  # the loss is a mean
        return d_stream * scale, d_layer[:-1].T * scale, d_layer[-1] * scale, None, None


@torch.no_grad()
def exact_loss(model: OneHead, windows: Tensor) -> float:
    """The mean loss over the whole vocabulary on windows (B, T + 1), in bounded memory."""
    total = 0.0
    for batch in windows.split(32):
        rows, targets = model.attend(batch[:, :-1]).stream.flatten(0, 1), batch[:, 1:].flatten()
        height = _slice_height(len(rows), model.output.out_features)
        for part, target in zip(rows.split(height), targets.split(height), strict=True):
            loss = torch.nn.functional.cross_entropy(model.output(part), target, reduction="sum")
            total += float(loss)
    return total / windows[:, 1:].numel()


def _slice_height(rows: int, words: int) -> int:
    return min(rows, max(96, SLICE_CELLS * torch.get_num_threads() // words // 32 * 32))
