"""Each lab view's finding as one sentence, chosen by the figures."""

from collections.abc import Mapping, Sequence

from ..results.findings import clearly_above, weights_against_effects
from .results import (
    Anatomy,
    ClassesResult,
    DistanceResult,
    KnockoutResult,
    OnAndOff,
    OrderResult,
    PairResult,
    PairScore,
)

ROUNDING = 1e-4
"""A gap below this share of the output's size is floating-point noise."""


def pair_verdict(score: PairScore, candidates: Sequence[str]) -> str:
    first, second = (candidates[contrast <= 0] for contrast in score.contrasts)
    if score.right:
        return "gets both halves right"
    return f"says “{first}” both times" if first == second else "gets both halves wrong"


def of_pairs(results: Sequence[PairResult], titles: Mapping[str, str]) -> str:
    first, second = results[0].deciding_words
    said: list[str] = []
    earlier = None
    for model, it in {it.model: it for it in results}.items():
        verdict = pair_verdict(it.first_token or it.whole, [each.text for each in it.candidates])
        said.append(
            f"so does {titles[model]}" if verdict == earlier else f"{titles[model]} {verdict}"
        )
        earlier = verdict
    return f"When “{first}” becomes “{second}”, the answer should flip: {', and '.join(said)}."


def of_knockout(result: KnockoutResult) -> str:
    return weights_against_effects(
        result.tokens, result.attention_mean, result.effect, result.own_attention
    )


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


def of_distance(result: DistanceResult) -> str:
    points = result.points
    if not points:
        return "How far does the deciding word reach?"
    return (
        f"With up to {points[-1].filler_words:,} words before the question, the model gets the "
        f"pair right at {sum(point.right for point in points)} of {len(points)} distances. "
        "Chance is one in four."
    )


def of_anatomy(anatomy: Anatomy) -> str:
    full, layers = sum(it.kind == "full" for it in anatomy.layers), len(anatomy.layers)
    kinds = f"{'all' if full == layers else f'{full} of'} its {layers} layers use full attention"
    if not anatomy.attention or not anatomy.feed_forward:
        return f"This config does not allow a full count of parameters; {kinds}."
    share = anatomy.attention / (anatomy.attention + anatomy.feed_forward)
    return f"Attention holds {share:.0%} of the parameters in this model's layers, and {kinds}."


def of_classes(result: ClassesResult, title: str) -> str:
    own, random = (table.neighbours for table in result.tables.values())
    groups = "groups" if clearly_above(own, random, len(result.words)) else "does not clearly group"
    return (
        f"{title}'s embedding table {groups} words by class: {own:.0%} of a word's neighbours "
        f"share its class, against {random:.0%} in a random table and "
        f"{result.chance.neighbours:.0%} by chance."
    )
