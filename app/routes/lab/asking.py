"""What the lab's pages share: asking, waiting a moment, and rendering what there is so far."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from fastapi import Query, Response
from starlette.concurrency import run_in_threadpool

from ....model.errors import WordlensError
from ....model.lab.catalogue import Ability
from ....model.lab.questions import Question
from ...jobs.lab_answers import Answer
from ...rendering.lab_status import lab_status
from ...rendering.page import Context, Page

WAIT_SECONDS = 0.4

ModelName = Annotated[str, Query(description="One of the names in `/api/lab/models`.")]
Answers = Mapping[str, Answer[Any]]


async def lab_page(
    page: Page,
    questions: Callable[[], Mapping[str, Question[Any]]],
    show: Callable[[Any, Answers], Context],
    stopped: bool = False,
    wait: float = WAIT_SECONDS,
    needs: Ability | None = "next word",
    **form: Any,
) -> Response:
    """`show` gets the first question's result, which may still be None, and all the answers.

    If the first question fails, the page does. It offers the models that have what it `needs`.
    """
    lab, answers, failure = page.services.lab, dict[str, Answer[Any]](), None
    try:
        asked = questions()
        for name, it in asked.items():
            answers[name] = lab.left_off(it) if stopped else await lab.so_far(it, wait / len(asked))
    except WordlensError as error:
        failure = error
    status = lab_status(list(answers.values()), lab.downloads.jobs, page.whole)
    if not failure and page.request.headers.get("x-seen") == status.fingerprint:
        return Response(status_code=204)

    def result() -> Context:
        if error := failure or next(iter(answers.values())).error:
            raise error.with_traceback(None)
        first = next(iter(answers.values())).result
        return {"status": status, "finding": None, "result": None, **show(first, answers)}

    offered = lab.titles_of_those_with(needs)
    return await run_in_threadpool(page.render, result, models=offered, **form)
