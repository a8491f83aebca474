"""Tokens: how GPT-2 cuts a text, beside the small model's words."""

from fastapi import APIRouter, Response

from ....model.lab.tokenizing.cutting import EXAMPLES, Cutting, cut_into_tokens
from ....model.text.user_input import MAX_CHARACTERS
from ...rendering.page import Page
from ...rendering.responses import render
from ...rendering.selection import Chosen
from ...views.parameters import CUT_TEXT
from ...views.site import TOKENS
from ..showing import shows

router = APIRouter(tags=["Write"])


@shows(router, TOKENS)
def tokens_page(page: Page) -> Response:
    text = page.value(CUT_TEXT)
    return render(
        page,
        lambda: {"result": tokens_result(page.chosen, text)},
        text=text,
        known=len(page.chosen.experiment.corpus.vocabulary),
        limit=MAX_CHARACTERS,
        examples={name: {"text": example} for name, example in EXAMPLES.items()},
    )


@router.get("/api/experiments/{name}/tokens")
def tokens_result(chosen: Chosen, text: str) -> Cutting:
    """GPT-2's tokens with their ids, beside this experiment's words. It needs no model."""
    return cut_into_tokens(text, chosen.experiment.corpus)
