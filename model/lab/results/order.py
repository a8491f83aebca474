"""Whether a model notices the order of words without its position table."""

from dataclasses import dataclass

ROUNDING = 1e-4
"""A gap below this share of the output's size is floating-point noise."""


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


def first_step_notices_order(result: OrderResult) -> bool:
    return _is_more_than_rounding(result.first_attention_gap, result.first_attention_scale)


def of_order(result: OrderResult) -> str:
    if first_step_notices_order(result):
        return "Even with its position table off, this model's first attention step notices order."
    blind = "With the position table off, the first attention step cannot tell shuffled text apart"
    if _is_more_than_rounding(result.layers[-1].block_gap, result.layers[-1].block_scale):
        return f"{blind}. Later layers can."
    return f"{blind}, and neither can the last layer."


def _is_more_than_rounding(gap: OnAndOff, scale: OnAndOff) -> bool:
    return gap.without_positions > ROUNDING * scale.without_positions
