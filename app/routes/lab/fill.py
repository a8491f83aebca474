"""Fill the blank: an encoder's guesses, with and without the words that follow."""

from fastapi import Response

from ...rendering.page import Page
from ...views import site
from ..showing import shows
from .asking import ONE_PASS_SECONDS, lab_page


@shows(site.FILL)
async def fill_page(page: Page) -> Response:
    return await lab_page(page, wait=ONE_PASS_SECONDS)
