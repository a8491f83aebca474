"""Heads: every layer's attention on one text."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ....model.lab.catalogue import DEFAULT_MODEL
from ....model.lab.examples import HEADS_TEXTS
from ....model.lab.opened_head import OpenedHead, open_head
from ....model.lab.questions import AskHeads
from ....model.lab.results import HeadMaps
from ...figures.heatmaps import heatmap, thumbnails
from ...jobs.lab_answers import Reply
from ...rendering.page import Context, Page
from ...services import Served
from ...views.parameters import HEAD, LAB_TEXT, RUNNING_MODEL, TOKEN
from ...views.site import HEADS
from ..showing import shows
from .asking import Answers, ModelName, lab_page

router = APIRouter(tags=["Lab"])

# One pass has no early result to show, and an empty reply would cost a blank page and a poll.
WAIT_SECONDS = 2.0

HeadName = Annotated[str, Query(description="As layer.head, such as `4.11`.")]


@shows(router, HEADS)
async def heads_page(page: Page) -> Response:
    model, text = page.value(RUNNING_MODEL), page.value(LAB_TEXT)

    def show(maps: HeadMaps | None, answers: Answers) -> Context:
        if maps is None:
            return {}
        opened = open_head(maps, page.value(HEAD))
        row, title = opened.position(page.value(TOKEN)), f"Layer {opened.layer}, head {opened.head}"
        return {
            "result": opened,
            "finding": opened.finding,
            "chosen": f"{opened.layer}.{opened.head}",
            "position": row,
            "thumbnails": thumbnails(maps.weights),
            "heatmap": heatmap("head", title, maps.scores.tokens, opened.weights, row),
        }

    return await lab_page(
        page,
        lambda: {"heads": AskHeads(model, text)},
        show,
        wait=WAIT_SECONDS,
        model=model,
        text=text,
        examples=HEADS_TEXTS,
    )


@router.get("/api/lab/heads")
async def heads_result(
    services: Served,
    model: ModelName = DEFAULT_MODEL,
    text: str = HEADS_TEXTS[0],
    head: HeadName = "",
) -> Reply[OpenedHead]:
    """Every head's scores, one head's weights, and the likeliest next tokens."""
    reply = await services.lab.live_or_stored(AskHeads(model, text))
    opened = open_head(reply.result, head)
    return Reply(reply.stored, opened, opened.finding)
