"""Word by word: both runs and a lab model carry a text on."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Query, Response
from starlette.concurrency import run_in_threadpool

from ....model.experiment.record import RUNS
from ....model.lab.experiments.writing import SEED, TEMPERATURE, WRITING
from ....model.network.sampling import MOST_DRAWS, NOTCHES, USUAL_TEMPERATURE
from ....model.results.writing import USUAL_WORDS, Writing, write
from ....model.text.user_input import example_starts
from ...rendering.columns import picks_among, run_column
from ...rendering.page import Page
from ...rendering.responses import Context, render
from ...rendering.selection import Chosen
from ...views import parameters as p
from ...views.site import WRITE
from ..lab.writing import ask_writer
from ..queries import Step
from ..showing import shows

router = APIRouter(tags=["Write"])

Temperature = Annotated[float, Query(description=TEMPERATURE.description)]
Seed = Annotated[int, Query(description=SEED.description)]
Kept = Annotated[str, Query(description="Words that this run must begin with.")]
Picks = Annotated[
    Sequence[int], Query(description="Which of those a person chose, by their places from 0.")
]


@shows(router, WRITE)
async def write_page(page: Page) -> Response:
    examples = await run_in_threadpool(lambda: example_starts(page.chosen.experiment.corpus))
    text = examples[0] if (typed := page.value(p.START)) is None else typed
    asked = page.values(p.LENGTH, TEMPERATURE, SEED, p.STEP, *p.KEPT_WORDS)
    asked["text"] = text
    for run, picks in zip(RUNS, (p.REAL_PICKS, p.SHUFFLED_PICKS), strict=True):
        asked[picks.name] = picks_among(asked[run].split(), page.value(picks))
    writer = await ask_writer(page, text) if page.shows("lab") else None
    if writer and writer.asked.is_seen:
        return Response(status_code=204)

    def result() -> Context:
        writing = write_result(page.chosen, **asked)
        place, corpus = page.value(p.PLACE), page.chosen.experiment.corpus
        columns = {run: run_column(writing, run, place, corpus) for run in RUNS}
        return {"result": writing, "columns": columns}

    return await run_in_threadpool(
        render,
        page,
        result,
        asked=asked,
        writer=writer,
        examples=examples,
        steps=list(page.chosen.experiment.runs["real"].snapshots),
        most=MOST_DRAWS,
        lab_limit=WRITING.token_limit,
        notches=NOTCHES,
    )


@router.get("/api/experiments/{name}/write")
def write_result(
    chosen: Chosen,
    text: str,
    words: Annotated[int, Query(description=f"How many, up to {MOST_DRAWS}.")] = USUAL_WORDS,
    temperature: Temperature = USUAL_TEMPERATURE,
    seed: Seed = 0,
    step: Step = None,
    real: Kept = "",
    shuffled: Kept = "",
    real_picks: Picks = (),
    shuffled_picks: Picks = (),
) -> Writing:
    """Both runs carry the text on. Each new word has its odds, its rivals and its attention."""
    return write(
        chosen.experiment,
        text,
        words,
        temperature,
        seed,
        step,
        {"real": real, "shuffled": shuffled},
        {"real": real_picks, "shuffled": shuffled_picks},
    )
