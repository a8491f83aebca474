"""The copying heads: their scores, and the proof by switching them off."""

from dataclasses import dataclass

from fastapi import APIRouter, Response

from ....model.lab.examples import REPEATING_TEXT
from ....model.lab.experiments.copying import InductionResult, odds_of, of_induction
from ....model.lab.files.catalogue import DEFAULT_MODEL
from ....model.lab.questions import AskInduction
from ...jobs.lab_answers import Reply
from ...rendering.page import Page
from ...rendering.responses import Context
from ...services import Served
from ...views.parameters import NEXT_WORD_MODEL
from ...views.site import COPYING
from ..showing import shows
from .asking import Answers, ModelName, lab_page

router = APIRouter(tags=["Lab"])


@dataclass(frozen=True)
class ChosenModel:
    model: str = DEFAULT_MODEL


@shows(router, COPYING)
async def copying_page(page: Page) -> Response:
    model = page.value(NEXT_WORD_MODEL)

    def show(result: InductionResult | None, answers: Answers) -> Context:
        return {"result": result, "finding": result and of_induction(result), "odds_of": odds_of}

    return await lab_page(
        page, lambda: {"copying": AskInduction(model)}, show, model=model, example=REPEATING_TEXT
    )


@router.post("/api/lab/induction")
async def induction(services: Served, asked: ChosenModel) -> InductionResult:
    """Each head's induction score, and the loss without the top five and without five others."""
    return await services.lab.live(AskInduction(asked.model))


@router.get("/api/lab/induction")
async def induction_result(
    services: Served, model: ModelName = DEFAULT_MODEL
) -> Reply[InductionResult]:
    """The same, with the stored answer if the model is not here."""
    return await services.lab.live_or_stored(AskInduction(model), of_induction)
