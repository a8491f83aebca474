"""Train: requesting an experiment, and watching its job."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, File, Form, Response, UploadFile

from ...model.errors import blaming
from ...model.text.documents import MAX_BYTES, MIN_WORDS, Document, check_size, decode
from ...model.text.named_corpora import GUTENBERG, SHIPPED_CORPORA
from ...model.training.live import TrainingProgress
from ...model.training.recipes import (
    MAX_DIM,
    MAX_SEED,
    MAX_STEPS,
    RECIPES,
)
from ...model.training.request import TrainingRequest
from ..figures.live import live_figures
from ..jobs.job_queue import Job, State
from ..rendering.page import Context, Page, Paged
from ..services import Served

OWN_TEXT = "own"

router = APIRouter(tags=["Train"])
# A little over the limit on the text itself, to leave room for the labels and the form.
uploads = APIRouter(
    tags=["Train"], max_body_size=MAX_BYTES + 2_000_000, form_limits={"max_part_size": MAX_BYTES}
)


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


def _request(
    services: Served,
    name: Annotated[str, Form(description="By default, the recipe's name and a number.")] = "",
    corpus: Annotated[str, Form(description="Used if there are no files and no text.")] = "novels",
    text: Annotated[str, Form()] = "",
    files: Annotated[list[UploadFile], File()] = [],  # noqa: B006  FastAPI copies it
    labels: Annotated[UploadFile | None, File(description="A word,class file.")] = None,
    recipe: Annotated[str, Form()] = "quick",
    steps: Annotated[int | None, Form()] = None,
    dim: Annotated[int | None, Form()] = None,
    seed: Annotated[int, Form()] = 0,
) -> TrainingRequest:
    with blaming("text"):
        check_size(sum(file.size or 0 for file in files) + len(text.encode()))
        documents = [decode(file.file.read(), file.filename) for file in files if file.filename]
        documents += [Document("pasted text", text)] if text.strip() else []
    with blaming("labels"):
        table = decode(labels.file.read(), labels.filename) if labels and labels.filename else None
    return TrainingRequest.checked(
        services.library,
        name=name.strip() or services.tasks.spare_name(recipe),
        text=documents if documents or corpus == OWN_TEXT else corpus,
        recipe=recipe,
        steps=steps,
        dim=dim,
        seed=seed,
        labels=table,
    )


Requested = Annotated[TrainingRequest, Depends(_request)]


def _panel(page: Page) -> Context:
    """The queue, and the running job or else the last to have run."""
    jobs = page.services.jobs.jobs
    waiting = [job for job in jobs if job.state == "queued"]
    started = [
        job for job in jobs if job.state != "queued" and (job.progress or job.state != "stopped")
    ]
    job = next((job for job in jobs if job.state == "running"), started[-1] if started else None)
    live = job.progress if job and isinstance(job.progress, TrainingProgress) else None
    return {
        "job": job,
        "waiting": waiting,
        "failed": [other for other in jobs if other.error and other is not job],
        "busy": any(job.active for job in jobs),
        "live": live,
        "figures": live_figures(live) if live else None,
    }


@router.get("/train", include_in_schema=False)
def train_page(page: Paged) -> Response:
    return page.render(
        "train.html",
        lambda: _panel(page),
        keep_address=True,
        shipped=SHIPPED_CORPORA,
        gutenberg=GUTENBERG,
        recipes=RECIPES,
        limits={
            "bytes": MAX_BYTES,
            "words": MIN_WORDS,
            "dim": MAX_DIM,
            "steps": MAX_STEPS,
            "seed": MAX_SEED,
        },
    )


@uploads.post("/train", include_in_schema=False)
def train_form(page: Paged, request: Requested) -> Response:
    page.services.tasks.start_training(request)
    return train_page(page) if page.wants_result else page.go_to(page.url("/train"))


@router.post("/train/{job_id}/stop", include_in_schema=False)
def stop_form(page: Paged, job_id: str) -> Response:
    stop_job(page.services, job_id)
    return train_page(page) if page.wants_result else page.go_to(page.url("/train"))


@router.post("/experiments/{name}/umap", include_in_schema=False)
def umap_form(page: Paged, name: str) -> Response:
    return job_line(page, page.services.tasks.start_umap(name).id)


@router.get("/jobs/{job_id}", include_in_schema=False)
def job_line(page: Paged, job_id: str) -> Response:
    """One job's progress, for a page that waits for it and loads afresh when it is done."""
    return page.job_line(page.services.jobs.find(job_id), f"/jobs/{job_id}")


@uploads.post("/api/train", status_code=202)
def train(services: Served, request: Requested) -> JobStatus:
    """Queue an experiment. Its name is the job's `title`."""
    return JobStatus.of(services.tasks.start_training(request))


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
