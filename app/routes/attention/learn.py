"""Learn: what one training step does."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ....model.results.learning import RATES, Learning, learn
from ...rendering.page import Page
from ...rendering.responses import Context, render
from ...rendering.selection import Chosen
from ...views.parameters import POSITION, RATE, STEP, TARGET
from ...views.site import LEARN
from ..queries import Position, Step
from ..showing import shows
from .heatmaps import sentence_form

router = APIRouter(tags=["Attention"])

Target = Annotated[str, Query(description="The word that comes next. By default, the sentence's.")]


@shows(router, LEARN)
def learn_page(page: Page) -> Response:
    form, target = sentence_form(page), page.value(TARGET)

    def result() -> Context:
        asked = (page.value(POSITION), target, page.value(RATE), page.value(STEP))
        return {"result": learn(page.chosen.experiment, form["text"], *asked)}

    return render(page, result, target=target, rates={rate: rate for rate in RATES}, **form)


@router.get("/api/experiments/{name}/attention/learn")
def learn_result(
    chosen: Chosen,
    text: str,
    position: Position = None,
    target: Target = "",
    rate: float = RATES[1],
    step: Step = None,
) -> Learning:
    """The loss, scores, angles and weights before and after one gradient step on a copy."""
    return learn(chosen.experiment, text, position, target, rate, step)
