"""Jobs: how far each has got, stopping one, and asking for a UMAP view."""

from dataclasses import dataclass

from fastapi import APIRouter, Response

from ..jobs.job_queue import Job, State
from ..rendering.page import Paged
from ..services import Served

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


@router.post("/train/{job_id}/stop", include_in_schema=False)
def stop_form(page: Paged, job_id: str) -> Response:
    stop_job(page.services, job_id)
    return page.stay(page.url("/train"))


@router.post("/experiments/{name}/umap", include_in_schema=False)
def umap_form(page: Paged, name: str) -> Response:
    return job_line(page, page.services.tasks.start_umap(name).id)


@router.get("/jobs/{job_id}", include_in_schema=False)
def job_line(page: Paged, job_id: str) -> Response:
    """One job's progress, for a page that waits for it and loads afresh when it is done."""
    return page.job_line(page.services.jobs.find(job_id), f"/jobs/{job_id}")


@router.post("/api/experiments/{name}/umap", status_code=202)
def make_umap(services: Served, name: str) -> JobStatus:
    """Queue the UMAP view of one of your own experiments."""
    return JobStatus.of(services.tasks.start_umap(name))


@router.get("/api/jobs")
def list_jobs(services: Served) -> JobListing:
    """The queue, and the jobs that ended last."""
    return JobListing([JobStatus.of(job) for job in services.jobs.jobs])


@router.get("/api/jobs/{job_id}")
def job_status(services: Served, job_id: str) -> JobStatus:
    """One job's state and progress."""
    return JobStatus.of(services.jobs.find(job_id))


@router.delete("/api/jobs/{job_id}")
def stop_job(services: Served, job_id: str) -> JobStatus:
    """Stop a job, or take it out of the queue. Nothing of it is kept."""
    job = services.jobs.find(job_id)
    services.jobs.stop(job)
    return JobStatus.of(job)
