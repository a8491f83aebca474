"""Pairs: does the answer follow the deciding word?"""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from fastapi import APIRouter, Response

from ....model.lab.examples import CLASSIC_PAIRS, OFFERED_PAIRS, PAIRS
from ....model.lab.experiments.pairs import PairResult, PairScore, Scoreboard, of_pairs
from ....model.lab.files.catalogue import DEFAULT_MODEL
from ....model.lab.questions import AskPair, AskPrompts, AskScoreboard, Question
from ...jobs.lab_answers import Reply
from ...rendering.page import Page
from ...rendering.responses import Context
from ...services import Served
from ...views import site
from ...views.parameters import NEXT_WORD_MODEL, OTHER_MODEL
from ..showing import shows
from .asking import Answers, ModelName, lab_page
from .pair_form import Written, offered, written_on

router = APIRouter(tags=["Lab"])


@dataclass(frozen=True)
class TwoPrompts:
    prompts: tuple[str, str]
    candidates: tuple[str, str]
    model: str = DEFAULT_MODEL


@shows(router, site.PAIRS)
async def pairs_page(page: Page) -> Response:
    form, models = await written_on(page), (page.value(NEXT_WORD_MODEL), page.value(OTHER_MODEL))

    def questions() -> dict[str, Question[Any]]:
        pair, asked = form.pair(), dict[str, Question[Any]]()
        if page.shows("pair") or page.shows("before"):
            asked |= {f"pair {at}": AskPair(model, pair) for at, model in enumerate(models)}
        if page.shows("scoreboard") or not asked:
            asked |= {f"board {at}": AskScoreboard(model) for at, model in enumerate(models)}
        return asked

    def show(first: object, answers: Answers) -> Context:
        sides = [it for name, it in answers.items() if name.startswith("pair")]
        boards = [it for name, it in answers.items() if name.startswith("board")]
        results: list[PairResult] = [it.result for it in sides if it.result]
        columns: list[list[object]] = [it.result.rows if it.result else [] for it in boards]
        return {
            "result": any(it.result for it in answers.values()),
            "finding": of_pairs(results, page.services.lab.titles) if results else None,
            "sides": sides,
            "compared": next(iter(results), None),
            "boards": boards,
            "rows": list(zip_longest(PAIRS, *columns)),
            "classic": len(CLASSIC_PAIRS),
        }

    return await lab_page(
        page,
        questions,
        show,
        form=form,
        model=models[0],
        other=models[1],
        examples=offered(OFFERED_PAIRS),
    )


@router.post("/api/lab/pair")
async def compare_prompts(services: Served, asked: TwoPrompts) -> PairScore:
    """First-token contrasts, in nats, for any two prompts."""
    return await services.lab.live(AskPrompts(asked.model, asked.prompts, asked.candidates))


@router.get("/api/lab/pair")
async def pair_result(
    services: Served, form: Written, model: ModelName = DEFAULT_MODEL
) -> Reply[PairResult]:
    """A pair's first-token and whole-candidate scores, and where its prompts begin to differ."""
    return await services.lab.live_or_stored(
        AskPair(model, form.pair()), lambda result: of_pairs([result], services.lab.titles)
    )


@router.get("/api/lab/scoreboard")
async def scoreboard(services: Served, model: ModelName = DEFAULT_MODEL) -> Reply[Scoreboard]:
    """A model's scores on all the built-in pairs."""
    return await services.lab.live_or_stored(AskScoreboard(model))
