"""Heads: every layer's attention on one text."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ....model.lab.examples import HEADS_TEXTS
from ....model.lab.model_files import DEFAULT_MODEL
from ....model.lab.opened_head import OpenedHead, open_head
from ....model.lab.questions import AskHeads
from ...figures.heatmaps import heatmap, thumbnails
from ...jobs.lab_answers import Reply
from ...rendering.page import Context, Paged
from ...services import Served
from .asking import Answers, ModelName, lab_page

router = APIRouter(tags=["Lab"])

# One pass has no early result to show, and an empty reply would cost a blank page and a poll.
WAIT_SECONDS = 2.0

HeadName = Annotated[str, Query(description="As layer.head, such as `4.11`.")]


@router.get("/lab", include_in_schema=False)
async def heads_page(
    page: Paged,
    model: str = DEFAULT_MODEL,
    text: str = HEADS_TEXTS[0],
    head: str = "",
    position: int | None = None,
) -> Response:
    def show(answers: Answers) -> Context:
        maps = answers["heads"].result
        assert maps is not None
        opened = open_head(maps, head)
        row, title = opened.position(position), f"Layer {opened.layer}, head {opened.head}"
        return {
            "result": opened,
            "position": row,
            "thumbnails": thumbnails(maps.weights),
            "heatmap": heatmap("head", title, maps.scores.tokens, opened.weights, row),
        }

    return await lab_page(
        page,
        "lab/heads.html",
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
