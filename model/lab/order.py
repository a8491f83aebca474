"""Does a model notice word order without its position table? Not at first, then it does."""

from contextlib import ExitStack
from typing import Any

import numpy as np
import torch
from torch import nn

from ..errors import InputError, blaming
from .models import LabModel
from .results import LayerOrder, OnAndOff, OrderResult
from .tokens import encode_prompt

ORDER_TOKEN_LIMIT = 64  # the text is run 18 times
SHUFFLES = 8
POSITION_TABLES = {"wpe", "embed_positions", "position_embeddings", "positions_embed"}
ATTENTION_NAMES = ("attn", "self_attn", "attention")


def run_order(model: LabModel, text: str, seed: int = 0) -> OrderResult:
    """Shuffle all tokens but the last, and measure how the last position's outputs change."""
    table = _position_table(model)
    watched = _attention_and_blocks(model)
    with blaming("text"):
        prompt = encode_prompt(model, text, ORDER_TOKEN_LIMIT)
        shuffles = _shuffles(prompt.ids, seed)
    rows = [prompt.ids, *([prompt.ids[place] for place in shuffle] for shuffle in shuffles)]
    on, off = (_last_outputs(model, rows, watched, zeroed) for zeroed in (None, table))

    def gap(module: nn.Module) -> OnAndOff:
        return OnAndOff(
            *(float((run[module][1:] - run[module][0]).abs().max()) for run in (on, off))
        )

    def scale(module: nn.Module) -> OnAndOff:
        return OnAndOff(*(float(run[module][0].abs().max()) for run in (on, off)))

    layers = [
        LayerOrder(layer, gap(attention), scale(attention), gap(block), scale(block))
        for layer, (attention, block) in enumerate(watched)
    ]
    first = layers[0]
    return OrderResult(
        model.name, prompt.tokens, shuffles, first.attention_gap, first.attention_scale, layers
    )


def _shuffles(ids: list[int], seed: int) -> list[list[int]]:
    """Orders that keep the last token in place, and that really change the text."""
    last = len(ids) - 1
    if len(set(ids[:last])) < 2:
        raise InputError("Shuffling needs at least two different tokens before the last one.")
    random = np.random.default_rng(seed)
    shuffles: list[list[int]] = []
    while len(shuffles) < SHUFFLES:
        shuffle = [*random.permutation(last).tolist(), last]
        if [ids[place] for place in shuffle] != ids:
            shuffles.append(shuffle)
    return shuffles


def _last_outputs(
    model: LabModel,
    rows: list[list[int]],
    watched: list[tuple[nn.Module, nn.Module]],
    zeroed: nn.Module | None,
) -> dict[nn.Module, torch.Tensor]:
    """Each watched module's output at the last position, as (row, width)."""
    outputs = {}

    def record(module: nn.Module, _: Any, output: Any) -> None:
        states = output[0] if isinstance(output, tuple) else output
        outputs[module] = states[:, -1].clone()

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
def _position_table(model: LabModel) -> nn.Module:
    for path, module in model.network.named_modules():
        if isinstance(module, nn.Embedding) and path.rpartition(".")[2] in POSITION_TABLES:
            return module
    if getattr(model.config, "rope_parameters", None):
        how = "it marks order by rotating queries and keys inside its attention layers"
    else:
        how = "it marks order inside its layers"
    raise InputError(f"{model.name} has no position table to switch off: {how}. Try GPT-2.")


@blaming("model")
def _attention_and_blocks(model: LabModel) -> list[tuple[nn.Module, nn.Module]]:
    for blocks in model.network.modules():
        if isinstance(blocks, nn.ModuleList) and len(blocks) == len(model.layer_types):
            for name in ATTENTION_NAMES:
                if all(hasattr(block, name) for block in blocks):
                    return [(getattr(block, name), block) for block in blocks]
    raise InputError(f"Wordlens cannot find the attention step in each layer of {model.name}.")
