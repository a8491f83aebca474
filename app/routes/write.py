"""The Write section: both runs and a lab model carry a text on, and GPT-2 cuts one into tokens."""

from fastapi import Response
from starlette.concurrency import run_in_threadpool

from ...model.experiment.record import RUNS
from ...model.lab.experiments.writing import WRITING_TOKEN_LIMIT
from ...model.network.sampling import MOST_DRAWS, NOTCHES
from ...model.results.writing import WRITE, Writing
from ...model.text.user_input import MAX_CHARACTERS
from ..rendering.columns import picks_among, run_column
from ..rendering.page import Page
from ..rendering.responses import Context
from ..views import site
from .lab.writing import ask_writer
from .questions import opening, question_page
from .showing import shows


@shows(site.WRITE)
async def write_page(page: Page) -> Response:
    asked, _ = await run_in_threadpool(opening, page, WRITE)
    for run in RUNS:
        asked[f"{run}_picks"] = picks_among(asked[run].split(), asked[f"{run}_picks"])
    writer = await ask_writer(page, asked["text"]) if page.shows("lab") else None
    if writer and writer.asked.is_seen:
        return Response(status_code=204)

    def show(writing: Writing, at: int) -> Context:
        return {
            "columns": {run: run_column(writing, run, at, page.chosen.corpus) for run in RUNS},
            "steps": page.chosen.experiment.stored_steps,
            "most": MOST_DRAWS,
            "lab_limit": WRITING_TOKEN_LIMIT,
            "notches": NOTCHES,
        }

    return await run_in_threadpool(question_page, page, show, WRITE, asked, writer=writer)


@shows(site.TOKENS)
def tokens_page(page: Page) -> Response:
    return question_page(page, known=len(page.chosen.corpus.vocabulary), limit=MAX_CHARACTERS)
