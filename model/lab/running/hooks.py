"""Finding a network's parts, and changing what they do for one pass.

Every change is a context manager that undoes itself, even when the pass fails. Enter one only
inside `LabModel.running()`, so that no other thread ever meets it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from typing import Any

from ...errors import InputError, blaming
from ..head_names import Head
from .late_imports import torch
from .models import WITHOUT_MATRIX, LabModel

ATTENTION_NAMES = ("attn", "self_attn", "attention", "self_attention")
PROJECTION_NAMES = {"c_proj", "o_proj", "out_proj", "dense"}


@blaming("model")
def blocks_of(model: LabModel) -> list[torch.nn.Module]:
    for blocks in model.network.base_model.modules():
        if isinstance(blocks, torch.nn.ModuleList) and len(blocks) == len(model.layer_types):
            return list(blocks)
    raise InputError(f"Wordlens cannot find the layers of {model.name}.")


@blaming("model")
def attention_of(model: LabModel, block: torch.nn.Module) -> torch.nn.Module:
    for name, part in block.named_children():
        if name in ATTENTION_NAMES:
            return part
    raise InputError(f"Wordlens cannot find the attention step in each layer of {model.name}.")


@blaming("model")
def output_projections(model: LabModel) -> dict[int, torch.nn.Module]:
    """By layer, the matrix that takes all heads' outputs side by side. Not every layer has one."""
    found = {}
    for layer, block in enumerate(blocks_of(model)):
        if model.layer_types[layer] not in WITHOUT_MATRIX:
            parts = attention_of(model, block).named_modules()
            named = [part for path, part in parts if path.rpartition(".")[2] in PROJECTION_NAMES]
            if len(named) != 1:
                raise InputError(f"Wordlens cannot find where the heads of {model.name} meet.")
            found[layer] = named[0]
    if not found:
        raise InputError(f"{model.name} has no attention heads.")
    return found


def heads_of(model: LabModel) -> list[Head]:
    in_a_layer = range(getattr(model.config, "num_attention_heads", 0))
    return [(layer, head) for layer in output_projections(model) for head in in_a_layer]


def states_in(output: Any) -> torch.Tensor:
    """Some modules return their states alone, and others first among several things."""
    states: torch.Tensor = output[0] if isinstance(output, tuple | list) else output
    return states


def with_states(output: Any, states: torch.Tensor) -> Any:
    return (states, *output[1:]) if isinstance(output, tuple | list) else states


@contextmanager
def heads_off(model: LabModel, rows: Sequence[Collection[Head]]) -> Iterator[None]:
    """Each row of the batch loses its own heads: their outputs are 0 at every position."""
    kept = torch.ones(len(model.layer_types), len(rows), model.config.num_attention_heads)
    for row, heads in enumerate(rows):
        for layer, head in heads:
            kept[layer, row, head] = 0

    def silence(kept: torch.Tensor, _: Any, inputs: tuple[torch.Tensor]) -> torch.Tensor:
        mixed = inputs[0].unflatten(-1, (kept.shape[-1], -1))  # (row, position, head, head width)
        silenced: torch.Tensor = mixed * kept.to(mixed.device)[:, None, :, None]
        return silenced.flatten(-2)

    with ExitStack() as hooks:
        for layer, projection in output_projections(model).items():
            if not kept[layer].all():
                hook = partial(silence, kept[layer])
                hooks.enter_context(projection.register_forward_pre_hook(hook))
        yield


@contextmanager
def replaced(modules: Sequence[torch.nn.Module], forward: Callable[..., Any]) -> Iterator[None]:
    """These modules do no work of their own, and answer with `forward`."""
    try:
        for module in modules:
            vars(module)["forward"] = forward
        yield
    finally:
        for module in modules:
            vars(module).pop("forward", None)


def logits_only_of(network: Any, tokens: list[int]) -> AbstractContextManager[None]:
    """The logits have a column for each of these tokens, and the rest are never computed."""
    layer = network.get_output_embeddings()
    bias = None if layer.bias is None else layer.bias[tokens]
    return replaced(
        [layer], partial(torch.nn.functional.linear, weight=layer.weight[tokens], bias=bias)
    )


@contextmanager
def last_feed_forward_only_at(network: Any, places: torch.Tensor) -> Iterator[None]:
    """Nothing attends to the last block's output, so only the places that predict need it."""
    last = [module for path, module in network.named_modules() if path.endswith(".mlp")][-1]
    whole: list[torch.Tensor] = []

    def narrow(_: Any, inputs: tuple[torch.Tensor]) -> torch.Tensor:
        whole.append(inputs[0])
        return inputs[0][:, places]

    def widen(_: Any, __: Any, output: torch.Tensor) -> torch.Tensor:
        return torch.zeros_like(whole.pop()).index_copy(1, places, output)

    with last.register_forward_pre_hook(narrow), last.register_forward_hook(widen):
        yield
