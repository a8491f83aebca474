"""Where a lab page's answers come from, what is missing for them, and whether more is coming."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...model.errors import UnavailableError, WordlensError
from ...model.lab.files.catalogue import ListedModel
from ...model.lab.files.model_files import damaged_file, is_downloaded, is_own_folder
from ...model.progress import Progress
from ..jobs.job_queue import Job, current
from ..jobs.lab_answers import Answer
from .page import Page

POLL_MILLISECONDS = 400
DOWNLOAD_POLL_MILLISECONDS = 1000

_STORED = ("Stored", "This answer was worked out in advance by the same code")
_LIVE = ("Live", "This answer was worked out on this computer")


@dataclass(frozen=True)
class Download:
    """A model's latest download, as it stood at one moment."""

    id: str
    active: bool
    progress: Progress | None
    error: str | None


@dataclass(frozen=True)
class Missing:
    models: tuple[ListedModel, ...]
    """One model, or several that are downloaded together."""
    has_stored: bool
    """Whether stored answers make up for it on this page."""
    download: Download | None
    damaged: str | None
    """The file that is at fault, if the model is here but not whole."""

    @property
    def model(self) -> ListedModel:
        return self.models[-1]

    @property
    def is_own_folder(self) -> bool:
        return is_own_folder(self.model.name)


@dataclass(frozen=True)
class LabStatus:
    missing: list[Missing]
    source: tuple[str, str] | None
    """A stamp, and what it means."""
    running: str | None
    """What the model is doing, or else the reader's place in the queue."""
    is_queued: bool
    failures: list[str]
    """Why live runs failed, where their stored answers are shown instead."""
    can_retry: bool
    """Whether something failed that may work if it is asked again."""
    fingerprint: str
    """Changes when there is something new to show."""
    poll_milliseconds: int | None
    """How soon the page should ask again, if more is coming."""


def lab_status(
    page: Page,
    answers: Sequence[Answer[Any]],
    error: WordlensError | None = None,
    poll_milliseconds: int = POLL_MILLISECONDS,
    together: Sequence[str] = (),
) -> LabStatus:
    """An `error` takes the place of the answers, and leaves only the downloads to wait for.

    The models in `together` are offered as one download.
    """
    answers = [] if error else answers
    missing = _missing(page, answers, together)
    source = _source(answers)
    running = next((f"Running {answer.model.title}." for answer in answers if answer.running), None)
    if running and not source:
        running += " The first time, it takes a few seconds to load."
    if place := _place(answers):
        running, poll_milliseconds = place, max(poll_milliseconds, POLL_MILLISECONDS)
    downloading = any(absent.download and absent.download.active for absent in missing)
    idle_poll = DOWNLOAD_POLL_MILLISECONDS if downloading else None
    errors = [error, *(answer.error for answer in answers)]
    shown = (missing, str(error), place, [(answer.version, answer.running) for answer in answers])
    return LabStatus(
        missing,
        source,
        running,
        place is not None,
        list(
            dict.fromkeys(str(answer.error) for answer in answers if answer.error and answer.stored)
        ),
        any(isinstance(failure, UnavailableError) for failure in errors),
        hashlib.sha256(repr(shown).encode()).hexdigest()[:16],
        poll_milliseconds if running else idle_poll,
    )


def _place(answers: Sequence[Answer[Any]]) -> str | None:
    """The reader's place in the queue, unless it is their turn."""
    awaited = (answer for answer in answers if answer.running and not answer.stored)
    first = min(awaited, key=lambda answer: answer.ahead, default=None)
    if first is None or not first.ahead:
        return None
    paused = "Your question is paused while others take their turn. " if first.has_begun else ""
    if first.ahead == 1:
        return f"{paused}You are next in the queue."
    return f"{paused}There are {first.ahead} people ahead of you in the queue."


def _missing(page: Page, answers: Sequence[Answer[Any]], together: Sequence[str]) -> list[Missing]:
    """A lesson's screen, which is not whole, names a missing model only if it is needed."""
    lab = page.services.lab
    jobs = lab.downloads.jobs
    if answers:
        models = [answer.model for answer in answers if answer.missing and answer.model.has_files]
    else:  # no question names a model, but a half-typed one must not hide a download
        names = [str(job.key) for job in current(jobs) if job.active or job.error]
        models = [lab.find(name) for name in names if not is_downloaded(name)]
    latest = {job.key: _download(job, page.visitor.has_key) for job in jobs}
    joint = tuple(
        model
        for model in map(lab.find, together)
        if model in models or not is_downloaded(model.name)
    )
    missing = [
        Missing(
            group,
            bool(answers) and all(answer.result for answer in answers if answer.model in group),
            latest.get(group[-1].name),
            damaged_file(group[-1].name),
        )
        for group in dict.fromkeys(joint if model in joint else (model,) for model in models)
    ]
    return [absent for absent in missing if page.whole or not absent.has_stored]


def _download(job: Job, teacher: bool) -> Download:
    """Only the teacher gets the details, so that a room's pages are not remade every second."""
    # If it ended after the questions were asked, the page has to ask once more.
    active = job.active or is_downloaded(str(job.key))
    error = str(job.error) if job.error and teacher else None
    return Download(job.id, active, job.progress if active and teacher else None, error)


def _source(answers: Sequence[Answer[Any]]) -> tuple[str, str] | None:
    """The stamp is that of the first result, which the finding is about. Exceptions are named."""
    shown = [answer for answer in answers if answer.result]
    if not shown:
        return None
    first = shown[0]
    stamp, how = _STORED if first.stored else _LIVE
    others = dict.fromkeys(answer.model.title for answer in shown if answer.stored != first.stored)
    kind = "live" if first.stored else "stored"
    exceptions = f", apart from some {kind} figures of {' and '.join(others)}" if others else ""
    return stamp, f"{how}{exceptions}."
