"""The lab's models: which are here, and downloading the others."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import PlainTextResponse

from ....model.lab.files.downloads import download_size
from ....model.lab.files.model_files import is_downloaded
from ...rendering.page import Paged
from ...rendering.responses import stay
from ...services import Served
from ..train.jobs import JobStatus

router = APIRouter(tags=["Lab"])


@dataclass(frozen=True)
class ModelStatus:
    name: str
    title: str
    megabytes: int | None
    downloaded: bool
    download: JobStatus | None


@dataclass(frozen=True)
class ModelListing:
    models: list[ModelStatus]


@dataclass(frozen=True)
class DownloadOrder:
    model: str


@router.get("/api/lab/models")
def list_models(services: Served) -> ModelListing:
    """The models that may be asked, each with its latest download."""
    jobs = {job.key: JobStatus.of(job) for job in services.lab.downloads.jobs}
    return ModelListing(
        [
            ModelStatus(
                model.name,
                model.title,
                model.megabytes,
                is_downloaded(model.name),
                jobs.get(model.name),
            )
            for model in services.lab.models
        ]
    )


@router.post("/api/lab/downloads", status_code=202)
def start_download(services: Served, order: DownloadOrder) -> JobStatus:
    """Download a listed model from Hugging Face. `/api/lab/models` shows the progress."""
    return JobStatus.of(services.lab.start_download(order.model))


@router.delete("/api/lab/downloads/{job_id}")
def stop_download(services: Served, job_id: str) -> JobStatus:
    """Stop a download. Its whole files are kept for the next try, and its unfinished one is not."""
    return JobStatus.of(services.lab.downloads.stop_and_wait(job_id))


@router.post("/lab/downloads", include_in_schema=False)
def download_form(page: Paged, model: Annotated[list[str], Form()]) -> Response:
    page.services.lab.start_download(*model)
    return stay(page, page.links.url("/lab", model=model[-1]))


@router.post("/lab/downloads/{job_id}/stop", include_in_schema=False)
def stop_form(page: Paged, job_id: str) -> Response:
    job = page.services.lab.downloads.stop_and_wait(job_id)
    return stay(page, page.links.url("/lab", model=job.key))


@router.post("/lab/size", include_in_schema=False)
def size_part(page: Paged, model: Annotated[str, Form()]) -> Response:
    """A write, so that only the teacher can make the server ask the hub."""
    return PlainTextResponse(f"({download_size(page.services.lab.find(model).name) / 1e6:,.0f} MB)")
