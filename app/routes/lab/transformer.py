"""The whole transformer: its diagram and sums, and which of its parts decided the answer.

Both pages show either one pretrained model, or the one-head model's real and shuffled runs.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from fastapi import Response

from ....model.experiment.record import RunName
from ....model.lab.experiments.decided import BLOCK, SKIP
from ....model.lab.experiments.transformer import SUMS, TRANSFORMER
from ....model.lab.questions import BOTH_FAMILIES, ONE_HEAD, LabQuestion
from ....model.lab.transformer import one_head
from ....model.lab.transformer.journey import Journey
from ....model.lab.transformer.parts import (
    BlockResult,
    SkipResult,
    against_its_bar,
    part_title,
    skip_finding,
)
from ....model.lab.transformer.recording import Shape, chosen
from ....model.lab.transformer.stages import journey_finding, last_words, stages_of
from ....model.lab.transformer.sums import OpenedSums
from ....model.questions import Question, call_with
from ....model.results.findings import quoted
from ....model.storage.library import DEFAULT_EXPERIMENT, SHIPPED_ONLY
from ...figures.diagram.whole import Diagram
from ...figures.waterfall import largest_pushes, waterfalls
from ...rendering.page import Page
from ...rendering.responses import Context, render
from ...views import site
from ..showing import shows
from ..threads import in_thread
from .asking import ONE_PASS_SECONDS, Answers, lab_page

Runs = Mapping[RunName, Any]
"""A pretrained model has only the real one."""
InBothKinds = list[tuple[LabQuestion[Any], Question[Any]]]
DRAWING: InBothKinds = [(TRANSFORMER, one_head.ONE_HEAD_JOURNEY), (SUMS, one_head.ONE_HEAD_SUMS)]
DECIDING: InBothKinds = [(BLOCK, one_head.ONE_HEAD_SPLIT), (SKIP, one_head.ONE_HEAD_SKIP)]


@shows(site.TRANSFORMER)
async def transformer_page(page: Page) -> Response:
    is_open = page.asked["stage"] and page.asked["sums"] and page.shows("sums")

    def show(journeys: Mapping[RunName, Journey], sums: Mapping[RunName, OpenedSums]) -> Context:
        journey, stage = journeys["real"], page.asked["stage"]
        for name, count in (("layer", journey.shape.layers), ("head", journey.shape.heads)):
            chosen(page.asked[name], count, name)
        title = f"{quoted(journey.tokens[journey.position])} on its way through the model"
        drawn = {
            run: Diagram(
                own,
                f"{title} trained on {run} sentences" if len(journeys) > 1 else title,
                stage,
                page.links.change,
            )
            for run, own in journeys.items()
            if page.shows("diagram")
        }
        without_control = (
            {"finding": journey_finding(journey, stage)} if "real" in page.parts else {}
        )
        return without_control | {
            "journeys": journeys,
            "diagrams": drawn,
            "words": last_words(journey.model, journey.tokens[: journey.position + 1]),
            "sums": sums,
            "stages": stages_of(journey.shape),
            "shapes": _usual_shapes() | {journey.model: journey.shape},
        }

    return await _either_kind(page, show, DRAWING[: 2 if is_open else 1])


@shows(site.DECIDED)
async def decided_page(page: Page) -> Response:
    def show(splits: Mapping[RunName, BlockResult], skips: Mapping[RunName, SkipResult]) -> Context:
        split, skipped = splits["real"], skips.get("real")
        outcomes = (
            own for skip in skips.values() for own in (skip.intact, skip.skipped, skip.random)
        )
        return {
            "splits": splits,
            "waterfalls": waterfalls(splits, skipped.part if skipped else None),
            "pushes": {run: largest_pushes(own) for run, own in splits.items()},
            "skips": skips,
            "skip_finding": skipped and skip_finding(skipped),
            "against_its_bar": skipped and against_its_bar(skipped),
            "parts": {
                name: part_title(name, split.model).removeprefix("the ") for name in split.parts
            },
            "top": max((guess.probability for own in outcomes for guess in own.next), default=1),
        }

    return await _either_kind(page, show, DECIDING[: 2 if page.shows("skip") else 1])


async def _either_kind(
    page: Page,
    show: Callable[[Runs, Runs], Context],
    questions: InBothKinds,
) -> Response:
    """`show` gets the results of the first question, and those of any second one."""
    lab, first = page.services.lab, questions[0][0]
    models = {ONE_HEAD: page.listings.title(DEFAULT_EXPERIMENT)} | lab.titles_of_those_with(
        first.needs
    )

    def show_pretrained(result: Any, answers: Answers) -> Context:
        second: Runs = {}
        for answer in list(answers.values())[1:]:
            if answer.result:
                second = {"real": lab.presented(answer.call, answer.result, page.asked)[0]}
            elif answer.error:
                raise answer.error.with_traceback(None)
        return show({"real": result}, second)

    def show_one_head() -> Context:
        at_hand = {"experiment": page.library.open(DEFAULT_EXPERIMENT)}
        results: list[Any] = [
            call_with(question.compute, question.arguments(page.asked) | at_hand)
            for _, question in questions
        ]
        own, *more = results
        route = f"/api/experiments/{DEFAULT_EXPERIMENT}/{questions[0][1].name}"
        return {
            "result": own,
            "finding": own.finding,
            "json_address": page.links.plain(route, **page.values(*questions[0][1].parameters)),
            **show(own.runs, more[0].runs if more else {}),
        }

    if page.asked["model"] == ONE_HEAD:
        return await in_thread(render, page, show_one_head, question=first, all_models=models)
    return await lab_page(
        page,
        show_pretrained,
        lambda: {question.name: question.ask_from(page.asked) for question, _ in questions},
        wait=ONE_PASS_SECONDS,
        all_models=models,
    )


@cache
def _usual_shapes() -> dict[str, Shape]:
    """Those of the three models that every copy of Wordlens can draw."""
    small = one_head.trace_one_head(SHIPPED_ONLY.open(DEFAULT_EXPERIMENT), "the").runs["real"]
    stored = (TRANSFORMER.stored_answer(model=model) for model in BOTH_FAMILIES)
    return {ONE_HEAD: small.shape} | {flow.model: flow.shape for flow in stored}
