"""Jobs: how far each has got, stopping one, and asking for a UMAP view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Response

from ....model.errors import UnavailableError
from ....model.progress import Report
from ....model.results.numbers import duration
from ....model.storage.imported import Imported
from ....model.training.live import TrainingProgress
from ....model.training.request import Saved
from ...jobs.job_queue import Job, State
from ...rendering.page import Page, Paged
from ...rendering.responses import outdated, render_template, stay
from ...rendering.selection import choose_if_there
from ...services import Served, Services
from ...views.site import SENTENCE_MAP

Previewed = TypeVar("Previewed")

router = APIRouter(tags=["Train"])


@dataclass(frozen=True)
class JobStatus:
    id: str
    kind: str
    title: str
    state: State
    stage: str | None
    share: float | None
    seconds_left: float | None
    error: str | None

    @classmethod
    def of(cls, job: Job) -> "JobStatus":
        progress = job.progress if job.active else None
        return cls(
            job.id,
            job.kind,
            job.title,
            job.state,
            progress and progress.stage,
            progress and progress.share,
            progress and progress.seconds_left,
            str(job.error) if job.error else None,
        )


@dataclass(frozen=True)
class JobListing:
    jobs: list[JobStatus]


async def previewed(
    request: Request, services: Services, title: str, read: Callable[[Report], Previewed]
) -> Previewed:
    """Read a preview in a worker, which is stopped if whoever asked has gone."""
    job = services.reading.submit("preview", title, read)
    try:
        while job.active and not await request.is_disconnected():
            await job.settle(0.2)
    finally:
        services.reading.stop(job)
    if job.state != "done":
        raise job.error or UnavailableError("The reading was stopped.")
    preview: Previewed = job.result
    return preview


def queue_context(page: Page, jobs: Sequence[Job]) -> dict[str, Any]:
    """What a page needs to list these jobs."""
    return {
        "started": [job for job in jobs if job.state != "queued"],
        "waiting": [job for job in jobs if job.state == "queued"],
        "explore": {job: _explore(page, job) for job in jobs if job.state == "done"},
        "stages": {job: _stage(job) for job in jobs},
    }


def _stage(job: Job) -> str:
    progress = job.progress
    if not isinstance(progress, TrainingProgress):
        return progress.stage if progress else "Starting"
    left = f", about {duration(progress.seconds_left)} left" if progress.seconds_left else ""
    return f"{progress.stage}: step {progress.step:,} of {progress.total_steps:,}{left}"


def _explore(page: Page, job: Job) -> str | None:
    """The address of the new map, with the job's own label set or else the one chosen here."""
    saved: Saved | Imported = job.result
    if saved.name in page.listings.sets:
        return page.links.plain(SENTENCE_MAP.path, set=saved.name)
    if saved.name in page.listings.spaces:
        return page.links.plain("/", space=saved.name)
    if saved.name not in page.listings.experiments:
        return None  # renamed or deleted since
    own_labels = saved.labels if isinstance(saved, Saved) else None
    chosen = choose_if_there(page.library, saved.name, own_labels or page.chosen.labels_name)
    return page.links.plain("/", experiment=saved.name, labels=chosen.labels_name)


@router.post("/train/{job_id}/stop", include_in_schema=False)
def stop_form(page: Paged, job_id: str) -> Response:
    stop_job(page.services, job_id)
    return stay(page, page.links.url("/train"))


@router.post("/experiments/{name}/umap", include_in_schema=False)
def umap_form(page: Paged, name: str) -> Response:
    return job_line(page, page.services.tasks.start_umap(name).id)


@router.get("/jobs/{job_id}", include_in_schema=False)
def job_line(page: Paged, job_id: str) -> Response:
    """One job's progress, for a page that waits for it and loads afresh when it is done."""
    job = page.services.job(job_id)
    if job.state == "done":
        return outdated()
    return render_template(page, "fragments/job.html", {"job": job, "path": f"/jobs/{job_id}"})


@router.post("/api/spaces/{name}/umap", status_code=202)
@router.post("/api/experiments/{name}/umap", status_code=202)
def make_umap(services: Served, name: str) -> JobStatus:
    """Queue the UMAP view of your own experiment or space, or a set's map and its control."""
    return JobStatus.of(services.tasks.start_umap(name))


@router.get("/api/jobs")
def list_jobs(services: Served) -> JobListing:
    """The queue, and the jobs that ended last."""
    return JobListing([JobStatus.of(job) for job in services.jobs])


@router.get("/api/jobs/{job_id}")
def job_status(services: Served, job_id: str) -> JobStatus:
    """One job's state and progress."""
    return JobStatus.of(services.job(job_id))


@router.delete("/api/jobs/{job_id}")
def stop_job(services: Served, job_id: str) -> JobStatus:
    """Stop a job, or take it out of the queue. Nothing of it is kept, unless it had just saved."""
    return JobStatus.of(services.training.stop_and_wait(job_id))
