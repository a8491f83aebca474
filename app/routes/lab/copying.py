"""The copying heads: their scores, and the proof by switching them off."""

from fastapi import Response

from ....model.lab.examples import REPEATING_TEXT
from ....model.lab.experiments.copying import odds_of
from ...rendering.page import Page
from ...views import site
from ..showing import shows
from .asking import lab_page


@shows(site.COPYING)
async def copying_page(page: Page) -> Response:
    return await lab_page(page, odds_of=odds_of, example=REPEATING_TEXT)
