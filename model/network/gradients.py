"""The speed tricks. `one_head.py` says what is computed; this file computes it sooner.

Nearly all of a plain step goes into the table of scores, one row for each position and one column
for each word. Here that table never exists whole: a slice of rows that fits the processor's cache
is scored, turned into its gradient in place, and used up. Autograd still does the attention head.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from .one_head import OneHead

SLICE_CELLS = 300_000


def native_precision() -> torch.dtype:
    """bfloat16 where the processor multiplies it natively; emulated, it is slower than float32."""
    abilities = torch.cpu.get_capabilities()
    native = abilities.get("amx_bf16") or abilities.get("avx512_bf16")
    return torch.bfloat16 if native else torch.float32


@dataclass(frozen=True)
class Candidates:
    """The words that one step of sampled softmax scores."""

    ids: Tensor  # (C,) sorted, and holding every target of the step
    log_inclusion: Tensor  # (C,) the log of the chance that each word had of being among them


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

    def draw(self, targets: Tensor) -> Candidates:
        chosen = torch.rand(len(self._as_extra), generator=self._generator) < self._as_extra
        chosen[targets.flatten()] = True
        ids = chosen.nonzero().squeeze(1)
        return Candidates(ids, self._log_inclusion[ids])


def backward(
    model: OneHead,
    inputs: Tensor,
    targets: Tensor,
    precision: torch.dtype = torch.float32,
    candidates: Candidates | None = None,
    dropout: Tensor | None = None,
) -> float:
    """Set every parameter's gradient for the mean next-word loss on (B, T). Returns that loss."""
    model.zero_grad()
    with torch.autocast("cpu", torch.bfloat16, enabled=precision == torch.bfloat16):
        stream = _stream(model, inputs)
    if dropout is not None:
        stream = stream * dropout
    rows, targets = stream.detach().flatten(0, 1), targets.flatten()
    weight, bias = model.output.weight.detach(), model.output.bias.detach()

    if candidates is None:
        loss, d_rows, d_weight, d_bias = _output_layer(rows, weight, bias, targets, precision)
    else:
        ids = candidates.ids
        loss, d_rows, d_weight, d_bias = _output_layer(
            rows,
            weight.index_select(0, ids),
            bias[ids] - candidates.log_inclusion,
            torch.searchsorted(ids, targets),
            precision,
        )
        d_weight = torch.zeros_like(weight).index_copy_(0, ids, d_weight)
        d_bias = torch.zeros_like(bias).index_copy_(0, ids, d_bias)

    model.output.weight.grad, model.output.bias.grad = d_weight, d_bias
    # Not `backward(stream, d_rows)`, whose check of the shapes takes a second to import.
    torch.autograd.backward(stream.flatten() @ d_rows.flatten())
    return loss


def _stream(model: OneHead, ids: Tensor) -> Tensor:
    """`model.attend(ids).stream`, with two products by a table for each position, and not three."""
    length, dim = ids.shape[1], model.embedding.embedding_dim
    held = model.embedding(ids) + model.position.weight[:length]  # (B, T, D)
    matching = model.query.weight.T @ model.key.weight / math.sqrt(dim)  # (D, D)
    later = torch.full((length, length), -math.inf).triu(diagonal=1)
    weights = torch.baddbmm(later, held @ matching, held.transpose(1, 2)).softmax(dim=-1)
    stream: Tensor = held + model.value(weights @ held)
    return stream


def _output_layer(
    rows: Tensor, weight: Tensor, bias: Tensor, targets: Tensor, precision: torch.dtype
) -> tuple[float, Tensor, Tensor, Tensor]:
    """The mean loss, and its gradients for the rows (N, D), the weight (V, D) and the bias (V,)."""
    count, words = len(rows), len(weight)
    height = _slice_height(count, words)
    # A column of ones on the rows lets the products carry the bias, which saves two passes.
    rows = torch.cat([rows, torch.ones(count, 1)], dim=1).to(precision)  # (N, D + 1)
    layer = torch.cat([weight.T, bias[None]]).to(precision)  # (D + 1, V)
    weight = weight.to(precision)
    d_layer = torch.zeros(layer.shape)
    d_rows = torch.empty(count, weight.shape[1], dtype=precision)
    given = torch.empty(count, 1, dtype=precision)  # the probability given to each target
    buffer = torch.empty(height, words, dtype=precision)

    for part, d_part, target, probability in zip(
        *(whole.split(height) for whole in (rows, d_rows, targets[:, None], given)), strict=True
    ):
        table = torch.mm(part, layer, out=buffer[: len(part)])
        torch.softmax(table, dim=1, out=table)
        torch.gather(table, 1, target, out=probability)
        # The loss's gradient for the scores is the probabilities, less 1 at the target.
        table.scatter_(1, target, probability - 1)
        torch.mm(table, weight, out=d_part)
        if precision == torch.float32:
            d_layer.addmm_(part.T, table)
        else:
            d_layer += part.T @ table  # summed in float32, so that rounding does not pile up

    loss = -given.float().clamp_min(1e-38).log().mean()
    d_layer /= count
    return float(loss), d_rows.float().div_(count), d_layer[:-1].T.contiguous(), d_layer[-1]


@torch.no_grad()
def exact_loss(model: OneHead, windows: Tensor) -> float:
    """The mean loss over the whole vocabulary on windows (B, T + 1), in bounded memory."""
    total = 0.0
    for batch in windows.split(32):
        rows, targets = _stream(model, batch[:, :-1]).flatten(0, 1), batch[:, 1:].flatten()
        height = _slice_height(len(rows), model.output.out_features)
        for part, target in zip(rows.split(height), targets.split(height), strict=True):
            loss = torch.nn.functional.cross_entropy(model.output(part), target, reduction="sum")
            total += float(loss)
    return total / windows[:, 1:].numel()


def _slice_height(rows: int, words: int) -> int:
    return min(rows, max(96, SLICE_CELLS * torch.get_num_threads() // words // 32 * 32))
