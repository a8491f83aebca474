"""Weights are not effects: the attention that a token is paid, beside what hiding it changes."""

from collections.abc import Sequence
from dataclasses import replace

from fastapi import Response

from ....model.lab.experiments.effects import KnockoutResult, token_named
from ....model.results.findings import most_attended_and_decisive
from ....model.results.numbers import share_of_two
from ...figures.effects import effect_bars
from ...figures.figure import Figure
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views import site
from ..showing import shows
from .asking import lab_page


@shows(site.EFFECTS)
async def effects_page(page: Page) -> Response:
    def show(result: KnockoutResult, hidden: Sequence[int]) -> Context:
        paid, layers = [*result.attention_mean, result.own_attention], result.attention_layers
        bars = effect_bars("lab", result.tokens, paid, result.effect, hidden)
        if page.is_plain:
            bars["effect"] = in_shares(bars["effect"], result.contrast)
        some_layers = layers if len(layers) <= layers[-1] else None
        return {
            "bars": bars,
            "hidden": sorted(set(hidden)),
            "some_layers": some_layers,
            **_before_and_after(result),
        }

    return await lab_page(page, show)


def _before_and_after(result: KnockoutResult) -> Context:
    """The chance of the model's own answer, and without each token that the finding names."""
    sign = 1 if result.contrast >= 0 else -1
    answer, other = result.candidates[::sign]
    without = [
        (token_named(result.tokens, at), share_of_two(sign * (result.contrast + result.effect[at])))
        for at in most_attended_and_decisive(result.attention_mean, result.effect)
    ]
    intact = share_of_two(abs(result.contrast))
    return {"answer": answer.text, "other": other.text, "intact": intact, "without": without}


def in_shares(effects: Figure, contrast: float) -> Figure:
    """The same bars, as the change in how often the first of the two answers would be picked."""
    (trace,), intact = effects.data, share_of_two(contrast)
    changes = [round(share_of_two(contrast + effect) - intact, 4) for effect in trace["y"]]
    # A stated range, or each line of a chart that wraps would take a scale of its own.
    reach = [min(*changes, 0) - 0.05, max(*changes, 0) + 0.05]
    axis = {"range": reach, "zeroline": True, "tickformat": ".0%", "hoverformat": "+.1%"}
    return replace(
        effects,
        title="The change in the first answer's share when each token is hidden",
        data=[trace | {"y": changes}],
        layout=effects.layout | {"yaxis": axis},
    )
