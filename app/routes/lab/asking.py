"""What the lab's pages share: asking, waiting a moment, and rendering what there is so far."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fastapi import Response

from ....model.errors import WordlensError
from ....model.lab.questions import Call, LabQuestion
from ....model.questions import call_with
from ...jobs.lab_answers import Answer
from ...jobs.on_demand import POLL_HEADER
from ...rendering.lab_status import POLL_MILLISECONDS, LabStatus, lab_status
from ...rendering.page import Page
from ...rendering.responses import Context, render
from ..threads import in_thread

WAIT_SECONDS = 0.4
ONE_PASS_SECONDS = 2.0
"""One pass has no early result to show, and an empty reply would cost a blank page and a poll."""

Calls = Mapping[str, Call[Any]]
Answers = Mapping[str, Answer[Any]]


@dataclass(frozen=True)
class Asked:
    """What a page has got from the lab so far."""

    answers: Answers
    status: LabStatus
    """For `fragments/lab/progress.html` and `origin.html`."""
    error: WordlensError | None
    """Why a call was refused, or else why the first one failed with no stored answer."""
    trimmed: str | None
    """The text without its last space, if it ends in one. A model reads that as one more token."""
    is_seen: bool
    """Whether this is a poll from a page that shows all this already, so that 204 will do."""


async def ask_lab(
    page: Page,
    calls: Callable[[], Calls],
    stopped: bool = False,
    wait: float = WAIT_SECONDS,
    poll_milliseconds: int = POLL_MILLISECONDS,
    stored_only: bool = False,
    together: Sequence[str] = (),
) -> Asked:
    """Waits no longer than `wait` in all. After a refusal, the later calls have no answer."""
    lab, answers, trimmed = page.services.lab, dict[str, Answer[Any]](), None

    async def answer_to(call: Call[Any]) -> Answer[Any]:
        if stored_only:
            return lab.before_running(call)
        if stopped:
            return lab.left_off(call)
        return await (lab.in_passing(call) if page.is_passing else lab.so_far(call, wait))

    try:
        if asked := calls():
            page.cache.watch(lab.on_disk)
        # They are asked together, so that they are all answered in one turn.
        replies = await asyncio.gather(*map(answer_to, asked.values()), return_exceptions=True)
        for name, reply in zip(asked, replies, strict=True):
            if isinstance(reply, BaseException):
                raise reply
            answers[name] = reply
        first = next(iter(answers.values()), None)
        if first and first.call.text.endswith(" ") and not first.model.is_encoder:
            trimmed = first.call.text.rstrip(" ")
        error = first.error if first and not first.stored else None
    except WordlensError as refusal:
        error = refusal
    page.error = error
    absent = [answer for answer in answers.values() if answer.missing]
    page.lacks |= {answer.model for answer in absent if not answer.result}
    status = lab_status(page, list(answers.values()), error, poll_milliseconds, together)
    awaits_live = any(
        answer.stored and not (answer.missing or answer.is_final) for answer in answers.values()
    )
    if stopped or (awaits_live and not stored_only) or status.poll_milliseconds:
        page.cache.is_cacheable = False
    is_seen = page.request.headers.get(POLL_HEADER) == status.fingerprint
    return Asked(answers, status, error, trimmed, is_seen)


async def lab_page(
    page: Page,
    show: Callable[..., Context] = lambda result: {},
    calls: Callable[[], Calls] | None = None,
    stopped: bool = False,
    wait: float = WAIT_SECONDS,
    **form: Any,
) -> Response:
    """Asks the view's questions, or else these `calls`, and renders the first one's result.

    Once there is one, `show` gets it, and adds to what the template gets. It may also name
    `answers`, and any of the view's parameters.
    """

    def own_calls() -> Calls:
        return {question.name: question.ask_from(page.asked) for question in questions_on(page)}

    def shown(answers: Answers) -> Context:
        first = next(iter(answers.values()))
        if first.result is None:
            return {"result": None, "finding": None}
        result, finding = page.services.lab.presented(first.call, first.result, page.asked)
        more = call_with(show, {**page.asked, "answers": answers}, result)
        return {"result": result, "finding": finding, **more}

    return await render_lab(
        page, await ask_lab(page, calls or own_calls, stopped, wait), shown, **form
    )


async def render_lab(
    page: Page, asked: Asked, show: Callable[[Answers], Context], /, **form: Any
) -> Response:
    if asked.is_seen:
        return Response(status_code=204)

    def result() -> Context:
        if asked.error:
            raise asked.error.with_traceback(None)
        return {"answers": asked.answers, "trimmed": asked.trimmed, **show(asked.answers)}

    if questions := questions_on(page):
        models = page.services.lab.titles_of_those_with(questions[0].needs)
        form |= {"question": questions[0], "models": models}
    return await in_thread(render, page, result, status=asked.status, **form)


def questions_on(page: Page) -> list[LabQuestion[Any]]:
    assert page.view
    return [question for question in page.view.questions if isinstance(question, LabQuestion)]
