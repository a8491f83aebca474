"""Attention: the head's weights on a typed sentence."""

from typing import Any

from fastapi import APIRouter, Response

from ....model.results.attention import Attention, attend
from ....model.text.user_input import example_sentences
from ...figures.heatmaps import attention_heatmaps
from ...rendering.page import Page
from ...rendering.responses import Context, render
from ...rendering.selection import Chosen
from ...views.parameters import POSITION, SENTENCE, STEP
from ...views.site import HEATMAPS
from ..queries import Position, Step
from ..showing import shows

router = APIRouter(tags=["Attention"])


def sentence_form(page: Page) -> dict[str, Any]:
    """What every view of a typed sentence has in its form."""
    examples, text = example_sentences(page.chosen.experiment.corpus), page.value(SENTENCE)
    return {
        "text": examples[0] if text is None else text,
        "examples": examples,
        "models": {0: "untrained", page.chosen.experiment.recipe.steps: "trained"},
    }


@shows(router, HEATMAPS)
def attention_page(page: Page) -> Response:
    form = sentence_form(page)

    def result() -> Context:
        attention = attention_result(
            page.chosen, form["text"], page.value(POSITION), page.value(STEP)
        )
        return {"result": attention, "heatmaps": attention_heatmaps(attention)}

    return render(page, result, **form)


@router.get("/api/experiments/{name}/attention")
def attention_result(
    chosen: Chosen, text: str, position: Position = None, step: Step = None
) -> Attention:
    """Both runs' attention weights on a sentence, and their next words."""
    return attend(chosen.experiment, chosen.labels, text, position, step)
