"""Attention: the head's weights on a typed sentence."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from ...model.results.attention import Attention, attend
from ...model.text.user_input import example_sentences
from ..figures.heatmaps import attention_heatmaps
from ..rendering.page import Context, Page, Paged
from ..services import Chosen
from .word import Step

router = APIRouter(tags=["Attention"])

Position = Annotated[
    int | None, Query(description="The chosen word, counted from 0. By default, the last.")
]
Hidden = Annotated[
    tuple[int, ...], Query(max_length=128, description="Positions to hide, counted from 0.")
]


def sentence_form(page: Page, text: str | None) -> dict[str, Any]:
    examples = example_sentences(page.experiment.corpus)
    return {"text": examples[0] if text is None else text, "examples": examples}


@router.get("/attention", include_in_schema=False)
def attention_page(
    page: Paged, text: str | None = None, position: Position = None, step: Step = None
) -> Response:
    form = sentence_form(page, text)

    def result() -> Context:
        attention = attend(page.experiment, page.labels, form["text"], position, step)
        return {"result": attention, "heatmaps": attention_heatmaps(attention)}

    return page.render("attention.html", result, step=step, **form)


@router.get("/api/experiments/{name}/attention")
def attention_result(
    chosen: Chosen, text: str, position: Position = None, step: Step = None
) -> Attention:
    """Both runs' attention weights on a sentence, and their next words."""
    return attend(chosen.experiment, chosen.labels, text, position, step)
