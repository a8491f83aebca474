"""Hide: the attention that a word is paid, beside what hiding it does."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ....model.results.hiding import Hiding, hide_words
from ...figures.effects import run_effect_bars
from ...rendering.page import Page
from ...rendering.responses import Context, render
from ...rendering.selection import Chosen
from ...views.parameters import FIRST_WORD, HIDDEN_WORDS, SECOND_WORD
from ...views.site import HIDE
from ..queries import Hidden
from ..showing import shows
from .heatmaps import sentence_form

router = APIRouter(tags=["Attention"])

Candidate = Annotated[str, Query(description="A possible next word. By default, a likely one.")]


@shows(router, HIDE)
def hide_page(page: Page) -> Response:
    form, first, second = sentence_form(page), page.value(FIRST_WORD), page.value(SECOND_WORD)

    def result() -> Context:
        hiding = hide_result(page.chosen, form["text"], first, second, page.value(HIDDEN_WORDS))
        return {"result": hiding, "bars": run_effect_bars(hiding)}

    return render(page, result, first=first, second=second, **form)


@router.get("/api/experiments/{name}/attention/hide")
def hide_result(
    chosen: Chosen, text: str, first: Candidate = "", second: Candidate = "", hidden: Hidden = ()
) -> Hiding:
    """The attention that the last word pays each earlier one, and the effect of hiding it."""
    return hide_words(chosen.experiment, chosen.labels, text, (first, second), hidden)
