"""Pairs: does the answer follow the deciding word? And Distance: from how far away?"""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response

from ....model.lab import findings
from ....model.lab.examples import DEFAULT_PAIR, PAIRS, find_pair, written_pair
from ....model.lab.model_files import BUILT_IN_MODELS, DEFAULT_MODEL
from ....model.lab.questions import AskDistance, AskPair, AskPrompts, AskScoreboard, Question
from ....model.lab.results import DistanceResult, Pair, PairResult, PairScore, Scoreboard
from ...figures.lab import distance_figures
from ...jobs.lab_answers import Reply
from ...rendering.page import Context, Paged
from ...services import Served
from .asking import Answers, ModelName, lab_page

router = APIRouter(tags=["Lab"])

SECOND_MODEL = BUILT_IN_MODELS[2].name


@dataclass(frozen=True)
class PairForm:
    sentence: str
    question: str
    first: str
    second: str
    answer_start: str

    def pair(self) -> Pair:
        return written_pair(
            self.sentence, self.question, (self.first, self.second), self.answer_start
        )


async def _pair_form(
    pair: Annotated[
        str, Query(description="A built-in pair, to fill in the rest.")
    ] = DEFAULT_PAIR.name,
    sentence: Annotated[str | None, Query(description="With one `[big/small]`.")] = None,
    question: str | None = None,
    first: Annotated[str | None, Query(description="The answer with the first word.")] = None,
    second: Annotated[str | None, Query(description="The answer with the second.")] = None,
    answer_start: Annotated[str | None, Query(description="What the answer begins with.")] = None,
) -> PairForm:
    known = find_pair(pair)
    usual = (known.sentence, known.question, *known.candidates, known.answer_start)
    given = (sentence, question, first, second, answer_start)
    return PairForm(*(own if it is None else it for it, own in zip(given, usual, strict=True)))


Written = Annotated[PairForm, Depends(_pair_form)]


@dataclass(frozen=True)
class TwoPrompts:
    prompts: tuple[str, str]
    candidates: tuple[str, str]
    model: str = DEFAULT_MODEL


@router.get("/lab/pairs", include_in_schema=False)
async def pairs_page(
    page: Paged, form: Written, model: str = DEFAULT_MODEL, other: str = SECOND_MODEL
) -> Response:
    def questions() -> dict[str, Question[Any]]:
        pair, asked = form.pair(), dict[str, Question[Any]]()
        if page.shows("pair"):
            asked |= {"first": AskPair(model, pair), "second": AskPair(other, pair)}
        if page.shows("scoreboard") or not asked:
            asked |= {"first board": AskScoreboard(model), "second board": AskScoreboard(other)}
        return asked

    def show(answers: Answers) -> Context:
        pairs = [it.result for it in answers.values() if isinstance(it.result, PairResult)]
        return {"finding": findings.of_pairs(pairs, page.services.lab.titles) if pairs else None}

    return await lab_page(
        page, "lab/pairs.html", questions, show, form=form, model=model, other=other, pairs=PAIRS
    )


@router.get("/lab/distance", include_in_schema=False)
async def distance_page(
    page: Paged, form: Written, model: str = DEFAULT_MODEL, stop: bool = False
) -> Response:
    def show(answers: Answers) -> Context:
        result = answers["sweep"].result
        assert result is not None
        figures = distance_figures(result)
        return {"result": result, "finding": findings.of_distance(result), "figures": figures}

    return await lab_page(
        page,
        "lab/distance.html",
        lambda: {"sweep": AskDistance(model, form.pair())},
        show,
        stopped=stop,
        form=form,
        model=model,
        stop=stop,
        pairs=PAIRS,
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
        AskPair(model, form.pair()), lambda result: findings.of_pairs([result], services.lab.titles)
    )


@router.get("/api/lab/scoreboard")
async def scoreboard(services: Served, model: ModelName = DEFAULT_MODEL) -> Reply[Scoreboard]:
    """A model's scores on all the built-in pairs."""
    return await services.lab.live_or_stored(AskScoreboard(model))


@router.get("/api/lab/distance")
async def distance_result(
    services: Served, form: Written, model: ModelName = DEFAULT_MODEL
) -> Reply[DistanceResult]:
    """A pair's scores with ever more filler before the question. It may take minutes."""
    return await services.lab.live_or_stored(AskDistance(model, form.pair()), findings.of_distance)
