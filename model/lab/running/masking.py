"""Running a prompt many times, each time with some tokens hidden from all later positions."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Sequence, Set

from ...errors import InputError, blaming
from ..guesses import MaskCheck
from .late_imports import torch
from .models import LabModel
from .packing import Batch, can_pack, changed_positions, run_packed

SMALLEST_PACK = 256  # any less, and repeating the intact start in each pack eats the gain
MASK_LEAK_SHARE = 0.05
ROUNDING = 1e-4


def run_variants(model: LabModel, ids: list[int], variants: Sequence[Set[int]]) -> Iterator[Batch]:
    """Run each set of hidden positions, in batches of about one slice of work."""
    takes_positions = "position_ids" in inspect.signature(model.network.forward).parameters
    with blaming("model"):
        if not takes_positions or getattr(model.config, "alibi", False):
            raise InputError(
                f"Tokens cannot be hidden from {model.name}: it cannot be told to keep the other "
                "tokens' positions fixed while one is hidden."
            )
    packed = can_pack(model, len(ids))
    run = run_packed if packed else _run_unpacked
    budget = max(model.slice_tokens(), SMALLEST_PACK) if packed else model.slice_tokens()
    room = budget - len(ids) if packed else budget  # each pack repeats the intact start
    group: list[Set[int]] = []
    used = 0
    for hidden in variants:
        size = len(changed_positions(hidden, len(ids))) if packed else len(ids)
        if group and used + size > room:
            yield run(model, ids, group)
            group, used = [], 0
        group.append(hidden)
        used += size
    yield run(model, ids, group)


@blaming("model")
def check_mask(
    model: LabModel, ids: list[int], intact: torch.Tensor, all_hidden: torch.Tensor
) -> MaskCheck:
    """Hiding all but the last token must equal running it alone. If not, the mask leaks."""
    with model.running() as network:
        alone = network(
            model.tensor([ids[-1:]]), position_ids=model.tensor([[len(ids) - 1]]), use_cache=False
        ).logits[0, -1]

    def distance(other: torch.Tensor) -> float:
        first, second = (logits.cpu().double().softmax(-1) for logits in (all_hidden, other))
        return float((first - second).abs().sum() / 2)

    check = MaskCheck(from_alone=distance(alone), from_intact=distance(intact))
    # Written so that a NaN fails.
    if not check.from_alone <= max(ROUNDING, MASK_LEAK_SHARE * check.from_intact):
        raise InputError(
            f"Tokens cannot be hidden from {model.name}: the mask check failed. With all other "
            f"tokens hidden, the last token's prediction is still {check.from_alone:.2g} in total "
            "variation from that of the token alone."
        )
    return check


def _run_unpacked(model: LabModel, ids: list[int], variants: list[Set[int]]) -> Batch:
    """One row for each variant, with a padding mask: the only kind that linear layers obey."""
    positions, with_attention = list(range(len(ids))), not variants[0]
    with model.running() as network:
        output = network(
            model.tensor([ids] * len(variants)),
            position_ids=model.tensor([positions] * len(variants)),
            attention_mask=model.tensor([[int(p not in v) for p in positions] for v in variants]),
            logits_to_keep=1,
            output_attentions=with_attention,
            use_cache=False,
        )
    matrices = model.matrices(output) if with_attention else {}
    return Batch(
        output.logits[:, -1], {layer: m[0, :, -1].clone() for layer, m in matrices.items()}
    )
