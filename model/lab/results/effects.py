"""What hiding a token changes, beside the attention that it is paid."""

from dataclasses import dataclass

from ...results.findings import weights_against_effects
from .guesses import Candidate, Prediction


@dataclass(frozen=True)
class MaskCheck:
    """With all but the last token hidden, the prediction's total variation distance from ..."""

    from_alone: float  # ... that token run alone at the same position
    from_intact: float  # ... the intact prompt


@dataclass(frozen=True)
class KnockoutResult:
    model: str
    tokens: list[str]
    candidates: list[Candidate]
    contrast: float
    attention_mean: list[float]  # these three: one for each token but the last
    attention_max: list[float]
    effect: list[float]
    rho: float | None  # of attention_mean and the effect's size; None under three values
    rho_max: float | None
    rho_chance: float | None  # unrelated rankings stay within ± this, about 19 times in 20
    mask_check: MaskCheck
    attention_layers: list[int]  # the layers that have a matrix
    packed: bool
    own_attention: float  # the last token's mean to itself; with attention_mean it sums to 1


@dataclass(frozen=True)
class HidingResult:
    model: str
    tokens: list[str]
    hidden: list[int]
    before: Prediction
    after: Prediction
    mask_check: MaskCheck


def of_knockout(result: KnockoutResult) -> str:
    return weights_against_effects(
        result.tokens, result.attention_mean, result.effect, result.own_attention
    )
