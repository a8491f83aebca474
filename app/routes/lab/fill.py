"""Fill the blank: an encoder's guesses, with and without the words that follow."""

from fastapi import Response

from ....model.lab.tokenizing.spelling import BLANKS
from ...rendering.page import Page
from ...views import site
from ..showing import shows
from .asking import ONE_PASS_SECONDS, lab_page


@shows(site.FILL)
async def fill_page(page: Page) -> Response:
    around = BLANKS.split(page.asked["text"], maxsplit=1)
    return await lab_page(page, wait=ONE_PASS_SECONDS, around_blank=around)
