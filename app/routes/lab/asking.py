"""What the lab's pages share: asking, waiting a moment, and rendering what there is so far."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Query, Response
from starlette.concurrency import run_in_threadpool

from ....model.errors import WordlensError
from ....model.lab.files.catalogue import Ability
from ....model.lab.questions import Question
from ...jobs.lab_answers import Answer
from ...jobs.on_demand import POLL_HEADER
from ...rendering.lab_status import POLL_MILLISECONDS, LabStatus, lab_status
from ...rendering.page import Page
from ...rendering.responses import Context, render

WAIT_SECONDS = 0.4
ONE_PASS_SECONDS = 2.0
"""One pass has no early result to show, and an empty reply would cost a blank page and a poll."""

ModelName = Annotated[str, Query(description="One of the names in `/api/lab/models`.")]
Answers = Mapping[str, Answer[Any]]


@dataclass(frozen=True)
class Asked:
    """What a page has got from the lab so far."""

    answers: Answers
    status: LabStatus
    """For `fragments/lab/status.html`."""
    error: WordlensError | None
    """Why a question was refused, or else why the first one failed with no stored answer."""
    trimmed: dict[str, str]
    """The first question's texts that end in a space, by field, each without it."""
    is_seen: bool
    """Whether this is a poll from a page that shows all this already, so that 204 will do."""


async def ask_lab(
    page: Page,
    questions: Callable[[], Mapping[str, Question[Any]]],
    stopped: bool = False,
    wait: float = WAIT_SECONDS,
    poll_milliseconds: int = POLL_MILLISECONDS,
    stored_only: bool = False,
) -> Asked:
    """Waits no longer than `wait` in all. After a refusal, the later questions have no answer."""
    lab, answers, trimmed = page.services.lab, dict[str, Answer[Any]](), {}
    page.cache.watch(lab.on_disk)
    try:
        asked = questions()
        for name, it in asked.items():
            if stored_only:
                answers[name] = lab.before_running(it)
            elif stopped:
                answers[name] = lab.left_off(it)
            elif page.is_passing:
                answers[name] = await lab.in_passing(it)
            else:
                answers[name] = await lab.so_far(it, wait / len(asked))
        if (first := next(iter(asked.values()), None)) and not lab.find(first.model).is_encoder:
            trimmed = first.without_trailing_spaces()
        error = next((None if it.stored else it.error for it in answers.values()), None)
    except WordlensError as refusal:
        error = refusal
    page.error = error
    page.lacks |= {it.model for it in answers.values() if it.missing and not it.result}
    status = lab_status(page, list(answers.values()), error, poll_milliseconds)
    stands_in = any(it.stored and not it.missing for it in answers.values())  # for a live one
    if stopped or (stands_in and not stored_only) or status.poll_milliseconds:
        page.cache.is_cacheable = False
    is_seen = page.request.headers.get(POLL_HEADER) == status.fingerprint
    return Asked(answers, status, error, trimmed, is_seen)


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

    If the first question fails and has no stored answer, the page fails.
    It offers the models that have what it `needs`.
    """
    asked = await ask_lab(page, questions, stopped, wait)
    if asked.is_seen:
        return Response(status_code=204)

    def result() -> Context:
        if asked.error:
            raise asked.error.with_traceback(None)
        shown = show(next(iter(asked.answers.values())).result, asked.answers)
        return {"finding": None, "result": None, "trimmed": asked.trimmed, **shown}

    offered = page.services.lab.titles_of_those_with(needs)
    return await run_in_threadpool(
        render, page, result, models=offered, status=asked.status, **form
    )
