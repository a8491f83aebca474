"""Order: shuffled text, with the position table on and off."""

from dataclasses import dataclass

from fastapi import APIRouter, Response

from ....model.lab.examples import HEADS_TEXTS, ORDER_TEXT
from ....model.lab.experiments.order import OrderResult, of_order
from ....model.lab.files.catalogue import DEFAULT_MODEL
from ....model.lab.questions import AskOrder
from ...figures.lab import order_figures
from ...jobs.lab_answers import Reply
from ...rendering.page import Page
from ...rendering.responses import Context
from ...services import Served
from ...views.parameters import LAB_TEXT, MODEL_WITH_TABLE
from ...views.site import ORDER
from ..showing import shows
from .asking import Answers, ModelName, lab_page

router = APIRouter(tags=["Lab"])


@dataclass(frozen=True)
class Text:
    text: str
    model: str = DEFAULT_MODEL


@shows(router, ORDER)
async def order_page(page: Page) -> Response:
    model, text = page.value(MODEL_WITH_TABLE), page.value(LAB_TEXT)

    def show(result: OrderResult | None, answers: Answers) -> Context:
        if result is None:
            return {}
        figures = order_figures(result)
        return {"result": result, "finding": of_order(result), "figures": figures}

    return await lab_page(
        page,
        lambda: {"order": AskOrder(model, text)},
        show,
        needs=AskOrder.needs,
        model=model,
        text=text,
        examples=HEADS_TEXTS,
    )


@router.post("/api/lab/order")
async def order(services: Served, asked: Text) -> OrderResult:
    """How much shuffling changes the last position, by layer, with and without positions."""
    return await services.lab.live(AskOrder(asked.model, asked.text))


@router.get("/api/lab/order")
async def order_result(
    services: Served, model: ModelName = DEFAULT_MODEL, text: str = ORDER_TEXT
) -> Reply[OrderResult]:
    """The same, with the stored answer to a built-in example if the model is not here."""
    return await services.lab.live_or_stored(AskOrder(model, text), of_order)
