"""The attention page's other views: step by step, one training step, and hiding words."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ...model.experiment.record import RunName
from ...model.results.hiding import Hiding, hide_words
from ...model.results.learning import RATES, Learning, learn
from ...model.results.walkthrough import Softness, Walkthrough, walk_through
from ..figures.effects import run_effect_bars
from ..rendering.page import Context, Paged
from ..services import Chosen
from .attention import Hidden, Position, sentence_form
from .word import Step

router = APIRouter(tags=["Attention"])

Weights = Annotated[
    tuple[float, ...], Query(description="Your own weights in this run, one a word, from 0 to 1.")
]
Target = Annotated[str, Query(description="The word that comes next. By default, the sentence's.")]
Candidate = Annotated[str, Query(description="A possible next word. By default, a likely one.")]


@router.get("/attention/steps", include_in_schema=False)
def steps_page(
    page: Paged,
    text: str | None = None,
    position: Position = None,
    softness: Softness = "trained",
    real: Weights = (),
    shuffled: Weights = (),
) -> Response:
    form = sentence_form(page, text)
    return page.render(
        "steps.html",
        lambda: {"result": steps_result(page, form["text"], position, softness, real, shuffled)},
        **form,
    )


@router.get("/api/experiments/{name}/attention/steps")
def steps_result(
    chosen: Chosen,
    text: str,
    position: Position = None,
    softness: Softness = "trained",
    real: Weights = (),
    shuffled: Weights = (),
) -> Walkthrough:
    """Every vector on one word's way through the head, and the prediction under other weights."""
    weights: dict[RunName, tuple[float, ...]] = {"real": real, "shuffled": shuffled}
    return walk_through(chosen.experiment, chosen.labels, text, position, softness, weights)


@router.get("/attention/learn", include_in_schema=False)
def learn_page(
    page: Paged,
    text: str | None = None,
    position: Position = None,
    target: Target = "",
    rate: float = RATES[1],
    step: Step = None,
) -> Response:
    form = sentence_form(page, text)
    return page.render(
        "learn.html",
        lambda: {"result": learn(page.experiment, form["text"], position, target, rate, step)},
        target=target,
        rates=RATES,
        **form,
    )


@router.get("/api/experiments/{name}/attention/learn")
def learn_result(
    chosen: Chosen,
    text: str,
    position: Position = None,
    target: Target = "",
    rate: float = RATES[1],
    step: Step = None,
) -> Learning:
    """The loss, scores, angles and weights before and after one gradient step on a copy."""
    return learn(chosen.experiment, text, position, target, rate, step)


@router.get("/attention/hide", include_in_schema=False)
def hide_page(
    page: Paged,
    text: str | None = None,
    first: Candidate = "",
    second: Candidate = "",
    hidden: Hidden = (),
) -> Response:
    form = sentence_form(page, text)

    def result() -> Context:
        hiding = hide_result(page, form["text"], first, second, hidden)
        return {"result": hiding, "bars": run_effect_bars(hiding)}

    return page.render("hide.html", result, first=first, second=second, **form)


@router.get("/api/experiments/{name}/attention/hide")
def hide_result(
    chosen: Chosen, text: str, first: Candidate = "", second: Candidate = "", hidden: Hidden = ()
) -> Hiding:
    """The attention that the last word pays each earlier one, and the effect of hiding it."""
    return hide_words(chosen.experiment, chosen.labels, text, (first, second), hidden)
