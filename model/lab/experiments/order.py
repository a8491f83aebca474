"""Does a model notice word order without its position table? Not at first, and then it does."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import InputError, blaming
from ..questions import LabQuestion
from ..running.hooks import attention_of, blocks_of, states_in
from ..running.late_imports import torch
from ..running.models import LabModel
from ..running.tokens import encode_prompt
from .heads import HEADS, TEXT

ROUNDING = 1e-4
"""A gap below this share of the output's size is floating-point noise."""
SHUFFLES = 8
POSITION_TABLES = {"wpe", "embed_positions", "position_embeddings", "positions_embed"}
ORDER_TOKEN_LIMIT = 64  # the text is run 18 times


@dataclass(frozen=True)
class OnAndOff:
    with_positions: float
    without_positions: float


@dataclass(frozen=True)
class LayerOrder:
    """At the last position: a gap is the largest change of any number under any shuffle,
    and a scale is the largest number before shuffling."""

    layer: int
    attention_gap: OnAndOff
    attention_scale: OnAndOff
    block_gap: OnAndOff
    block_scale: OnAndOff


@dataclass(frozen=True)
class OrderResult:
    model: str
    tokens: list[str]
    shuffles: list[list[int]]  # each lists the original positions in their new order
    first_attention_gap: OnAndOff
    first_attention_scale: OnAndOff
    layers: list[LayerOrder]


def run_order(model: LabModel, text: str, seed: int = 0) -> OrderResult:
    """How much shuffling changes the last position, by layer, with and without positions.

    All tokens but the last are shuffled.
    """
    with blaming("text"):
        prompt = encode_prompt(model, text, ORDER_TOKEN_LIMIT)
    table = _position_table(model)
    watched = [(attention_of(model, block), block) for block in blocks_of(model)]
    with blaming("text"):
        shuffles = shuffles_of(prompt.ids, prompt.typed[:-1], seed)
    rows = [prompt.ids, *([prompt.ids[place] for place in shuffle] for shuffle in shuffles)]
    on, off = (_last_outputs(model, rows, watched, zeroed) for zeroed in (None, table))

    def gap(module: torch.nn.Module) -> OnAndOff:
        return OnAndOff(
            *(float((run[module][1:] - run[module][0]).abs().max()) for run in (on, off))
        )

    def scale(module: torch.nn.Module) -> OnAndOff:
        return OnAndOff(*(float(run[module][0].abs().max()) for run in (on, off)))

    layers = [
        LayerOrder(layer, gap(attention), scale(attention), gap(block), scale(block))
        for layer, (attention, block) in enumerate(watched)
    ]
    first = layers[0]
    return OrderResult(
        model.name, prompt.tokens, shuffles, first.attention_gap, first.attention_scale, layers
    )


def can_shuffle(ids: list[int], movable: Sequence[int]) -> bool:
    return len({ids[place] for place in movable}) > 1


def shuffles_of(ids: list[int], movable: Sequence[int], seed: int = 0) -> list[list[int]]:
    """Orders that move only the tokens at those positions, and that really change the text."""
    if not can_shuffle(ids, movable):
        raise InputError("Shuffling needs at least two different tokens before the last one.")
    random = np.random.default_rng(seed)
    shuffles: list[list[int]] = []
    while len(shuffles) < SHUFFLES:
        moved = dict(zip(movable, random.permutation(movable).tolist(), strict=True))
        shuffle = [moved.get(place, place) for place in range(len(ids))]
        if [ids[place] for place in shuffle] != ids:
            shuffles.append(shuffle)
    return shuffles


def _last_outputs(
    model: LabModel,
    rows: list[list[int]],
    watched: list[tuple[torch.nn.Module, torch.nn.Module]],
    zeroed: torch.nn.Module | None,
) -> dict[torch.nn.Module, torch.Tensor]:
    """Each watched module's output at the last position, as (row, width)."""
    outputs = {}

    def record(module: torch.nn.Module, _: Any, output: Any) -> None:
        outputs[module] = states_in(output)[:, -1].clone()

    # The table's output is replaced and its weights are never touched. The hooks go even if
    # the pass fails.
    with model.running() as network, ExitStack() as hooks:
        for modules in watched:
            for module in modules:
                hooks.enter_context(module.register_forward_hook(record))
        if zeroed is not None:
            hooks.enter_context(zeroed.register_forward_hook(lambda _, __, output: output * 0))
        network.base_model(model.tensor(rows), use_cache=False)
    return outputs


@blaming("model")
def _position_table(model: LabModel) -> torch.nn.Module:
    for path, module in model.network.named_modules():
        if isinstance(module, torch.nn.Embedding) and path.rpartition(".")[2] in POSITION_TABLES:
            return module
    if getattr(model.config, "rope_parameters", None):
        how = "it marks order by rotating queries and keys inside its attention layers"
    else:
        how = "it marks order inside its layers"
    raise InputError(f"{model.name} has no position table to switch off: {how}. Try GPT-2.")


def first_step_notices_order(result: OrderResult) -> bool:
    gap, scale = result.first_attention_gap, result.first_attention_scale
    return gap.without_positions > ROUNDING * scale.without_positions


def order_finding(result: OrderResult) -> str:
    if first_step_notices_order(result):
        return "Even without position numbers, the model's first attention step notices a shuffle."
    gap, scale = result.first_attention_gap, result.first_attention_scale
    if gap.with_positions <= ROUNDING * scale.with_positions:
        return "The model's first attention step misses this shuffle, even with position numbers."
    return (
        "The model notices word order with the help of position numbers. Without them, its first "
        "attention step cannot tell a sentence from its shuffle."
    )


ORDER = LabQuestion(
    "order",
    run_order,
    (TEXT,),
    needs="position table",
    text="text",
    token_limit=ORDER_TOKEN_LIMIT,
    finding=order_finding,
    examples=HEADS.examples,
)
