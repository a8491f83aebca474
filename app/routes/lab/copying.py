"""The copying heads: their scores, and the proof by switching them off."""

from statistics import fmean

from fastapi import Response

from ....model.lab.examples import REPEATING_TEXT
from ....model.lab.experiments.copying import InductionResult, odds_of
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views import site
from ..showing import shows
from .asking import lab_page


@shows(site.COPYING)
async def copying_page(page: Page) -> Response:
    def show(result: InductionResult) -> Context:
        return {"control_loss": fmean(draw.value for draw in result.draws)}

    return await lab_page(page, show, odds_of=odds_of, example=REPEATING_TEXT)
