"""Heads: every layer's attention on one text."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from ....model.lab.examples import HEADS_TEXTS
from ....model.lab.experiments.heads import HeadMaps, OpenedHead, of_sight, open_head, same_sight
from ....model.lab.files.catalogue import DEFAULT_MODEL
from ....model.lab.habits import HABITS
from ....model.lab.questions import AskHeads, Question
from ...jobs.lab_answers import Reply
from ...rendering.downloads import ANY, File, send_shared
from ...rendering.heads import heads_context, heads_file
from ...rendering.page import Page
from ...rendering.responses import Context
from ...services import Served
from ...views.parameters import DRAWING, HEAD, HEAD_ORDER, LAB_TEXT, RUNNING_MODEL, TOKEN
from ...views.site import HEADS
from ..showing import shows
from .asking import ONE_PASS_SECONDS, Answers, ModelName, lab_page

router = APIRouter(tags=["Lab"])

HeadName = Annotated[
    str, Query(description="As layer.head, such as `4.11`. A layer alone gives its heads' mean.")
]
Token = Annotated[int | None, Query(description="The token that is read out, counted from 0.")]


@shows(router, HEADS)
async def heads_page(page: Page) -> Response:
    model, text, order = page.value(RUNNING_MODEL), page.value(LAB_TEXT), page.value(HEAD_ORDER)

    def questions() -> dict[str, Question[Any]]:
        asked: dict[str, Question[Any]] = {"heads": AskHeads(model, text)}
        if page.services.lab.find(model).is_encoder:
            asked["beside"] = AskHeads(DEFAULT_MODEL, text)
        return asked

    def show(maps: HeadMaps | None, answers: Answers) -> Context:
        if maps is None:
            return {}
        opened, beside = open_head(maps, page.value(HEAD), page.value(TOKEN)), answers.get("beside")
        other = (
            same_sight(opened.sight, maps.scores, beside.result)
            if beside and beside.result
            else None
        )
        return {
            **heads_context(
                maps, opened, [page.value(DRAWING)], None if order == "layer" else order
            ),
            "finding": opened.finding,
            "order": order,
            "orders": {"layer": "layer"} | {it: HABITS[it].name for it in opened.ranked},
            "beside": beside,
            "other_sight": other,
            "sight_finding": of_sight(opened.sight, answers["heads"].model.title),
        }

    return await lab_page(
        page,
        questions,
        show,
        wait=ONE_PASS_SECONDS,
        needs=AskHeads.needs,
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
    position: Token = None,
) -> Reply[OpenedHead]:
    """Every head's scores, one head's weights, and the likeliest next tokens."""
    reply = await services.lab.live_or_stored(AskHeads(model, text))
    opened = open_head(reply.result, head, position)
    return Reply(reply.stored, opened, opened.finding)


@router.get("/api/lab/heads/file", response_class=Response)
async def saved_heads(
    request: Request,
    services: Served,
    model: ModelName = DEFAULT_MODEL,
    text: str = HEADS_TEXTS[0],
    head: HeadName = "",
    position: Token = None,
) -> Response:
    """Every head on this text, as one HTML file that works offline."""
    maps = (await services.censored.lab.live_or_stored(AskHeads(model, text))).result
    opened = open_head(maps, head, position)

    def make() -> File:
        page = heads_file(services.lab.find(model), text, maps, opened)
        return "heads.html", iter([page.encode()]), ANY

    return await send_shared(request, ("heads", model, text, head, position), make)
