"""Pairs: does the answer follow the deciding word?"""

from itertools import zip_longest
from typing import Any

from fastapi import Response

from ....model.lab.examples import CLASSIC_PAIRS, PAIRS
from ....model.lab.experiments.pairs import PAIR, SCOREBOARD, pairs_finding
from ....model.lab.pair_form import PAIR_FIELDS, PairForm
from ....model.lab.questions import LabQuestion
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views import site
from ..showing import shows
from .asking import Answers, Calls, ask_lab, render_lab


@shows(site.PAIRS)
async def pairs_page(page: Page) -> Response:
    """It asks two models, and shows whatever either has answered."""
    form = PairForm.filled_in(*map(page.value, PAIR_FIELDS))
    shows_pair = page.shows("pair") or page.shows("before")
    wanted: list[LabQuestion[Any]] = [PAIR] if shows_pair else []
    wanted += [SCOREBOARD] if page.shows("scoreboard") or not shows_pair else []

    def calls() -> Calls:
        form.pair()  # a mistyped pair is refused even where only the scoreboard is shown
        return {
            f"{question.name} {field}": question.ask_from(page.asked | {"model": page.asked[field]})
            for question in wanted
            for field in ("model", "other")
        }

    def show(answers: Answers) -> Context:
        sides = [answer for answer in answers.values() if answer.call.question is PAIR]
        boards = [answer for answer in answers.values() if answer.call.question is SCOREBOARD]
        results = [side.result for side in sides if side.result]
        columns: list[Any] = [board.result.rows if board.result else [] for board in boards]
        return {
            "result": any(answer.result for answer in answers.values()),
            "finding": pairs_finding(results, page.services.lab.titles) if results else None,
            "sides": sides,
            "compared": next(iter(results), None),
            "boards": boards,
            "rows": list(zip_longest(PAIRS, *columns)),
            "classic": len(CLASSIC_PAIRS),
        }

    return await render_lab(page, await ask_lab(page, calls), show, form=form)
