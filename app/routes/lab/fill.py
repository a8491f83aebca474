"""Fill the blank: an encoder's guesses, with and without the words that follow."""

from dataclasses import dataclass

from fastapi import APIRouter, Response

from ....model.lab.experiments.fill import FILL_TEXTS, FillResult, of_fill
from ....model.lab.files.catalogue import DEFAULT_ENCODER
from ....model.lab.questions import AskFill
from ...jobs.lab_answers import Reply
from ...rendering.page import Page
from ...rendering.responses import Context
from ...services import Served
from ...views.parameters import ENCODER, TEXT_WITH_BLANK
from ...views.site import FILL
from ..showing import shows
from .asking import ONE_PASS_SECONDS, Answers, ModelName, lab_page

router = APIRouter(tags=["Lab"])


@dataclass(frozen=True)
class TextWithBlank:
    text: str
    model: str = DEFAULT_ENCODER


@shows(router, FILL)
async def fill_page(page: Page) -> Response:
    model, text = page.value(ENCODER), page.value(TEXT_WITH_BLANK)

    def show(result: FillResult | None, answers: Answers) -> Context:
        return {"result": result, "finding": result and of_fill(result)}

    return await lab_page(
        page,
        lambda: {"fill": AskFill(model, text)},
        show,
        wait=ONE_PASS_SECONDS,
        needs=AskFill.needs,
        model=model,
        text=text,
        examples=FILL_TEXTS,
    )


@router.post("/api/lab/fill")
async def fill(services: Served, asked: TextWithBlank) -> FillResult:
    """An encoder's likeliest tokens for the text's one `[MASK]`."""
    return await services.lab.live(AskFill(asked.model, asked.text))


@router.get("/api/lab/fill")
async def fill_result(
    services: Served, model: ModelName = DEFAULT_ENCODER, text: str = FILL_TEXTS[0]
) -> Reply[FillResult]:
    """The same, with the stored answer to a built-in example if the model is not here."""
    return await services.lab.live_or_stored(AskFill(model, text), of_fill)
