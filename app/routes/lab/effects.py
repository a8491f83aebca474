"""Weights are not effects: the attention that a token is paid, beside what hiding it changes."""

from collections.abc import Sequence

from fastapi import Response

from ....model.lab.experiments.effects import KnockoutResult
from ...figures.effects import effect_bars, in_shares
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
        return {"bars": bars, "hidden": sorted(set(hidden)), "some_layers": some_layers}

    return await lab_page(page, show)
