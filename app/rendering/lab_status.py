"""Where a lab page's answers come from, what is missing for them, and whether more is coming."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...model.lab.catalogue import ListedModel
from ..jobs.job_queue import Job
from ..jobs.lab_answers import Answer

POLL_MILLISECONDS = 400

_STORED = ("Stored", "Computed earlier by the same code.")
_LIVE = ("Live", "Computed on this machine.")


@dataclass(frozen=True)
class Missing:
    model: ListedModel
    has_stored: bool
    """Whether stored answers make up for it on this page."""
    download: Job | None


@dataclass(frozen=True)
class LabStatus:
    missing: list[Missing]
    source: tuple[str, str] | None
    """A stamp, and what it means."""
    running: str | None
    fingerprint: str
    """Changes when there is something new to show."""
    poll_milliseconds: int | None
    """How soon the page should ask again, if more is coming."""


def lab_status(
    answers: Sequence[Answer[Any]],
    downloads: Sequence[Job],
    whole: bool,
    poll_milliseconds: int = POLL_MILLISECONDS,
) -> LabStatus:
    """A lesson's screen, which is not `whole`, names a missing model only if it is needed."""
    under_way = {job.key: job for job in downloads if job.active}
    missing = [
        Missing(
            model, all(it.result for it in answers if it.model == model), under_way.get(model.name)
        )
        for model in dict.fromkeys(it.model for it in answers if it.missing)
    ]
    source = None
    if any(it.result for it in answers):
        source = _STORED if any(it.stored for it in answers) else _LIVE
    running = next((f"Running {it.model.title}." for it in answers if it.running), None)
    if running and not source:
        running += " Its first use loads it, which takes a few seconds."
    return LabStatus(
        [it for it in missing if whole or not it.has_stored],
        source,
        running,
        "-".join(f"{it.running:d}{id(it.result):x}" for it in answers),
        poll_milliseconds if running else None,
    )
