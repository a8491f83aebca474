"""Heads: every layer's attention on one text."""

import base64
from dataclasses import dataclass
from functools import cache
from typing import Any

from fastapi import APIRouter, Request, Response

from ....model.lab.examples import REPEATING_TEXT
from ....model.lab.experiments.heads import (
    HEADS,
    HeadMaps,
    OpenedHead,
    open_head,
    same_sight,
    sight_finding,
    title_of,
)
from ....model.lab.files.catalogue import DEFAULT_MODEL, ListedModel
from ....model.lab.habits import HABITS, Pattern, head_finding, ranked_by, scores_of
from ....model.lab.head_names import Head, name_of
from ....model.text.direction import is_right_to_left
from ...figures.figure import as_attribute
from ...figures.heatmaps import heatmap, strands, thumbnails
from ...rendering.downloads import ANY, File, send_shared
from ...rendering.page import Page
from ...rendering.responses import Context
from ...rendering.standalone import one_file
from ...services import Served
from ...views import site
from ..showing import shows
from ..signatures import taking
from .asking import ONE_PASS_SECONDS, Answers, Calls, lab_page

DRAWINGS = {"grid": heatmap, "lines": strands}
SAVED_SCALE = 10_000
MOST_WITH_ARROWS = 20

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
        if page.whole and page.asked["position"] is None and not opened.sight.looks_ahead:
            opened = open_head(own.result, opened.name, _last_word(opened.sight.tokens))
        other = (
            beside and beside.result and same_sight(opened.sight, opened.all_heads, beside.result)
        )
        return {
            **heads_context(own.result, opened, [draw], None if sort == "layer" else sort),
            "orders": {"layer": "their layer"}
            | {habit: HABITS[habit].name for habit in opened.ranked},
            "showcase": _stored_showcase(own.call.model) | _showcase(own.call.text, opened),
            "with_arrows": page.whole and draw == "grid" and _fits_arrows(opened.sight.tokens),
            "beside": beside,
            "other_sight": other,
            "sight_finding": sight_finding(opened.sight, own.model.title),
        }

    return await lab_page(page, show, calls, wait=ONE_PASS_SECONDS, repeating_text=REPEATING_TEXT)


def _fits_arrows(tokens: list[str]) -> bool:
    return 1 < len(tokens) <= MOST_WITH_ARROWS and not is_right_to_left(tokens)


def _last_word(tokens: list[str]) -> int | None:
    """A full stop makes a poor example of a word that looks at others."""
    return max((at for at, token in enumerate(tokens) if token.strip().isalnum()), default=None)


@cache
def _stored_showcase(model: str) -> dict[Pattern, dict[str, str]]:
    """A text that repeats nothing cannot show every habit, so a stored one stands in."""
    stored = HEADS.ask(model, text=REPEATING_TEXT).stored
    return _showcase(REPEATING_TEXT, open_head(stored)) if stored else {}


def _showcase(text: str, opened: OpenedHead) -> dict[Pattern, dict[str, str]]:
    """For each habit that the text shows, a head that has it."""
    return {
        habit: {"text": text, "head": name}
        for habit, ranked in opened.ranked.items()
        for best in ranked[::-1]
        if opened.habits.get(name := name_of((best.layer, best.head))) == habit
    }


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


@dataclass(frozen=True)
class PickableHead:
    """A head or a layer that can be picked in the saved file."""

    title: str
    finding: str
    places: list[int]
    """Among the file's matrices. Their mean is drawn."""


def heads_context(
    maps: HeadMaps, opened: OpenedHead, drawings: list[str], order: Pattern | None = None
) -> Context:
    scores = maps.scores
    drawn = (opened.title, scores.tokens, opened.weights, opened.sight.position, scores.looks_ahead)
    return {
        "result": opened,
        "thumbnails": thumbnails(maps.weights),
        "places": {name_of(head): place for head, place in _places(maps).items()},
        "ranking": ranked_by(scores, order) if order else [],
        "drawings": {name: DRAWINGS[name](name, *drawn) for name in drawings},
    }


def heads_file(model: ListedModel, text: str, maps: HeadMaps, opened: OpenedHead) -> str:
    def choice(layer: int, head: int | None) -> PickableHead:
        own = [at for each, at in places.items() if each[0] == layer and head in (None, each[1])]
        return PickableHead(title_of(layer, head), head_finding(maps.scores, layer, head), own)

    places, cells = _places(maps), (maps.weights.astype(float) * SAVED_SCALE).round().astype("<u2")
    choices = {name_of(head): choice(*head) for head in places}
    choices |= {str(layer): choice(layer, None) for layer in {layer for layer, _ in places}}
    weights = base64.b64encode(cells.tobytes()).decode()
    return one_file(
        "pages/saved/heads.html",
        "heads-saved.js",
        **heads_context(maps, opened, list(DRAWINGS)),
        every_head=as_attribute({"weights": weights, "scale": SAVED_SCALE, "choices": choices}),
        model=model,
        text=text,
    )


def _places(maps: HeadMaps) -> dict[Head, int]:
    return {head: place for place, head in enumerate(scores_of(maps.scores))}
