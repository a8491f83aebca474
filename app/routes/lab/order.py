"""Order: shuffled text, with the position table on and off."""

from dataclasses import dataclass

from fastapi import APIRouter, Response

from ....model.errors import InputError
from ....model.lab import findings
from ....model.lab.examples import HEADS_TEXTS, ORDER_TEXT
from ....model.lab.model_files import DEFAULT_MODEL
from ....model.lab.questions import AskOrder
from ....model.lab.results import OrderResult
from ...figures.lab import order_figures
from ...jobs.lab_answers import Reply
from ...rendering.page import Context, Paged
from ...services import Served
from .asking import Answers, ModelName, lab_page

router = APIRouter(tags=["Lab"])


@dataclass(frozen=True)
class Text:
    text: str
    model: str = DEFAULT_MODEL


@router.get("/lab/order", include_in_schema=False)
async def order_page(page: Paged, model: str = DEFAULT_MODEL, text: str = ORDER_TEXT) -> Response:
    def questions() -> dict[str, AskOrder]:
        if (listed := page.services.lab.find(model)).rotary:  # said before any download
            raise InputError(
                f"{listed.title} has no position table to switch off: it marks order by "
                "rotating queries and keys. Try GPT-2."
            )
        return {"order": AskOrder(model, text)}

    def show(answers: Answers) -> Context:
        result = answers["order"].result
        assert result is not None
        figures = order_figures(result)
        return {"result": result, "finding": findings.of_order(result), "figures": figures}

    return await lab_page(
        page,
        "lab/order.html",
        questions,
        show,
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
    return await services.lab.live_or_stored(AskOrder(model, text), findings.of_order)
