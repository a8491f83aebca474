"""Heads: every layer's attention on one text."""

from typing import Any

from fastapi import APIRouter, Request, Response

from ....model.lab.examples import REPEATING_TEXT
from ....model.lab.experiments.heads import HEADS, OpenedHead, open_head, same_sight, sight_finding
from ....model.lab.files.catalogue import DEFAULT_MODEL
from ....model.lab.habits import HABITS
from ...rendering.downloads import ANY, File, send_shared
from ...rendering.heads import heads_context, heads_file
from ...rendering.page import Page
from ...rendering.responses import Context
from ...services import Served
from ...views import site
from ..showing import shows
from ..signatures import taking
from .asking import ONE_PASS_SECONDS, Answers, Calls, lab_page

router = APIRouter(tags=["Lab"])


@shows(site.HEADS)
async def heads_page(page: Page) -> Response:
    def calls() -> Calls:
        """An encoder is shown beside a next-word model."""
        own = HEADS.ask_from(page.asked)
        if not page.services.lab.find(own.model).is_encoder:
            return {"heads": own}
        return {"heads": own, "beside": HEADS.ask(DEFAULT_MODEL, **own.arguments)}

    def show(opened: OpenedHead, answers: Answers, draw: str, sort: Any) -> Context:
        own, beside = answers["heads"], answers.get("beside")
        assert own.result
        other = (
            beside and beside.result and same_sight(opened.sight, opened.all_heads, beside.result)
        )
        return {
            **heads_context(own.result, opened, [draw], None if sort == "layer" else sort),
            "orders": {"layer": "layer"} | {habit: HABITS[habit].name for habit in opened.ranked},
            "beside": beside,
            "other_sight": other,
            "sight_finding": sight_finding(opened.sight, own.model.title),
        }

    return await lab_page(page, show, calls, wait=ONE_PASS_SECONDS, repeating_text=REPEATING_TEXT)


@router.get("/api/lab/heads/file", response_class=Response)
@taking([HEADS.model, *HEADS.parameters])
async def saved_heads(request: Request, services: Served, **values: Any) -> Response:
    """Every head on this text, as one HTML file that works offline."""
    call = HEADS.ask_from(values)
    _, maps = await services.censored.lab.live_or_stored(call)
    opened = open_head(maps, values["head"], values["position"])

    def make() -> File:
        page = heads_file(services.lab.find(call.model), call.text, maps, opened)
        return "heads.html", iter([page.encode()]), ANY

    return await send_shared(request, ("heads", *values.values()), make)
