"""Search: a question, and a set's best texts by meaning and by keyword."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from starlette.concurrency import run_in_threadpool

from ....model.sentences.embedding import sentences_of
from ....model.sentences.search import (
    QUESTION,
    Searched,
    by_keyword,
    checked_question,
    encoding_of,
    example_questions,
    search_with,
)
from ...rendering.page import Page
from ...rendering.responses import Context
from ...rendering.selection import Chosen
from ...services import Served
from ...views import site
from ..lab.asking import ONE_PASS_SECONDS, Answers, Calls, ask_lab, render_lab
from ..showing import shows
from ..threads import in_thread
from .choosing import about_the_set, chosen_set

router = APIRouter(tags=["Sentences"])


@shows(site.SEARCH)
async def search_page(page: Page) -> Response:
    space, typed = await in_thread(chosen_set, page), page.value(QUESTION)
    text = example_questions(space)[0] if typed is None else typed

    def calls() -> Calls:
        question = checked_question(text)
        return {"question": encoding_of(space, question)} if sentences_of(space).model else {}

    def show(answers: Answers) -> Context:
        """A search by keyword needs no model, so it does not wait for one."""
        encoded = answers["question"].result if answers else None
        result = encoded and search_with(encoded, space, checked_question(text))
        return {
            "result": result,
            "keywords": result.keywords if result else by_keyword(space, text),
        }

    asked = await ask_lab(page, calls, wait=ONE_PASS_SECONDS)
    models = page.services.lab.titles_of_those_with("sentences")
    return await render_lab(page, asked, show, text=text, models=models, **about_the_set(space))


@router.get("/api/spaces/{name}/search")
async def search_space(
    services: Served, chosen: Chosen, text: Annotated[str, Query(description="The question.")]
) -> Searched:
    """A set's ten nearest texts by meaning, beside its best by keyword."""
    space, question = await run_in_threadpool(lambda: chosen.space), checked_question(text)
    _, encoded = await services.lab.live_or_stored(encoding_of(space, question))
    return await run_in_threadpool(search_with, encoded, space, question)
