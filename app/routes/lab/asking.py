"""What the lab's pages share: asking, waiting a moment, and rendering what there is so far."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from fastapi import Query, Response
from starlette.concurrency import run_in_threadpool

from ....model.errors import WordlensError
from ....model.lab.questions import Question
from ...jobs.lab_answers import Answer
from ...rendering.page import Context, Page, status_of

WAIT_SECONDS = 0.4

ModelName = Annotated[str, Query(description="One of the names in `/api/lab/models`.")]
Answers = Mapping[str, Answer[Any]]


async def lab_page(
    page: Page,
    template: str,
    questions: Callable[[], Mapping[str, Question[Any]]],
    show: Callable[[Answers], Context],
    stopped: bool = False,
    wait: float = WAIT_SECONDS,
    **form: Any,
) -> Response:
    """`show` is called once any answer has a result. If the first question fails, the page does."""
    lab = page.services.lab
    form |= {"models": lab.models}
    try:
        asked = questions()
        answers = {
            name: lab.left_off(it) if stopped else await lab.so_far(it, wait / len(asked))
            for name, it in asked.items()
        }
    except WordlensError as error:
        return page.failure(template, error, status_of(error), **form)

    state = "-".join(f"{it.running:d}{id(it.result):x}" for it in answers.values())
    if page.request.headers.get("x-seen") == state:
        return Response(status_code=204)

    def result() -> Context:
        if error := next(iter(answers.values())).error:
            raise error.with_traceback(None)
        ready = any(answer.result for answer in answers.values())
        return {
            "answers": answers,
            "state": state,
            "ready": ready,
            **(show(answers) if ready else {}),
        }

    return await run_in_threadpool(lambda: page.render(template, result, **form))
