"""Many knock-outs in one sequence.

Hiding a token changes nothing before it. So a pack holds the intact prompt once, then only the
changed end of each variant, with a mask that lets each end see the intact start and itself. That
halves the arithmetic, and does it in a few large products instead of many small ones.
"""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass
from typing import Any

from .hooks import last_feed_forward_only_at
from .late_imports import torch, transformers
from .models import LabModel

# Plain softmax attention, with order taken only from `position_ids` and the mask. Each is tested.
PACKABLE = {"gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3"}
PACKED_ATTENTION = "wordlens_packed"


@dataclass(frozen=True)
class Batch:
    logits: torch.Tensor  # (variant, vocabulary), at the last position
    # By layer, (head, key): what the last position attends to, if the first variant is intact.
    attention: dict[int, torch.Tensor]


def can_pack(model: LabModel, length: int) -> bool:
    # A custom mask replaces a sliding window too, so the prompt must fit inside the window.
    window = getattr(model.config, "sliding_window", None) or length
    return model.config.model_type in PACKABLE and length <= window


def changed_positions(hidden: Set[int], length: int) -> list[int]:
    """The positions to compute again. Hidden ones are not among them: nothing reads them."""
    return [place for place in range(min(hidden, default=length), length) if place not in hidden]


def run_packed(model: LabModel, ids: list[int], variants: list[Set[int]]) -> Batch:
    length = len(ids)
    starts = [min(hidden, default=length) for hidden in variants]
    # For each place in the pack: its position in the prompt, its variant (-1 for the intact
    # start), and how much of the intact start it may see.
    places = [(position, -1, 0) for position in range(max(starts))]
    last_places = []
    for number, (hidden, start) in enumerate(zip(variants, starts, strict=True)):
        places += [(position, number, start) for position in changed_positions(hidden, length)]
        last_places.append(len(places) - 1 if hidden else length - 1)
    position, owner, reach = model.tensor(places).T
    own = (owner[:, None] == owner) & (position <= position[:, None])  # (query, key)
    shared = (owner == -1) & (position < reach[:, None])
    # The mask is added to the scores, so it cannot be boolean.
    mask = torch.where(own | shared, 0.0, torch.finfo(torch.float32).min)

    attention: dict[int, torch.Tensor] = {}
    wanted = model.tensor(last_places)
    transformers.AttentionInterface.register(PACKED_ATTENTION, _attend)
    with model.running(PACKED_ATTENTION) as network, last_feed_forward_only_at(network, wanted):
        output = network(
            model.tensor(ids)[position][None],
            position_ids=position[None],
            attention_mask=mask[None, None],
            logits_to_keep=wanted,
            use_cache=False,
            intact_length=0 if variants[0] else length,
            last_weights=attention,
        )
    return Batch(output.logits[0], attention)


def _attend(
    module: Any,
    query: torch.Tensor,  # (1, head, place, head width)
    key: torch.Tensor,
    value: torch.Tensor,
    mask: torch.Tensor,
    *,
    scaling: float,
    intact_length: int,
    last_weights: dict[int, torch.Tensor],
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """Fused attention that also keeps the one row of weights that the experiment reports.

    Forming a pack's whole matrices only to read that row would take a third of the time.
    """
    if intact_length:
        keys = key[0, :, :intact_length].repeat_interleave(query.shape[1] // key.shape[1], dim=0)
        scores = torch.einsum("hd,hkd->hk", query[0, :, intact_length - 1], keys)
        last_weights[module.layer_idx] = (scores * scaling).softmax(-1)
    mixed = torch.nn.functional.scaled_dot_product_attention(
        query, key, value, mask, scale=scaling, enable_gqa=query.shape[1] != key.shape[1]
    )
    return mixed.transpose(1, 2).contiguous(), None
