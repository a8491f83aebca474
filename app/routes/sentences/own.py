"""Your own: sending texts to be embedded, and naming the model of ready-made vectors."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response, UploadFile
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from ....model.errors import InputError, UnavailableError, blaming
from ....model.lab.files.catalogue import DEFAULT_SENTENCE_MODEL
from ....model.lab.files.model_files import is_downloaded
from ....model.sentences.embedding import EmbedRequest
from ....model.storage.imported import Imported
from ....model.storage.safe_names import usable_name
from ....model.text.documents import MAX_BYTES, TextFile, check_size
from ....model.text.text_lists import MAX_TEXTS
from ....model.text.text_reading import PASTED, ReadAs, TextsPreview
from ...jobs.job_queue import Job, current
from ...rendering.page import Page, Paged
from ...rendering.responses import render, render_template, stay
from ...services import Served, Services
from ...views.site import OWN_SENTENCES
from ..showing import shows
from ..train.jobs import JobStatus, job_line, previewed, queue_context

router = APIRouter(tags=["Sentences"])
# A little over the limit on the text itself, to leave room for the form.
uploads = APIRouter(tags=["Sentences"], max_body_size=MAX_BYTES + 100_000)


class TextsOrder(BaseModel):
    file: UploadFile | None = None
    text: str = Field("", description="In place of a file.")
    column: str = Field("", description="The heading or the number of the column of texts.")
    read_as: ReadAs | Literal[""] = Field("", description="By default it is worked out.")
    encoding: str = Field("", description="Such as windows-1252, if the guess is wrong.")
    model: str = DEFAULT_SENTENCE_MODEL
    name: str = Field("", description="By default, the file's.")


@dataclass(frozen=True)
class ModelOrder:
    model: str


Ordered = Annotated[TextsOrder, Form(media_type="multipart/form-data")]


@shows(OWN_SENTENCES)
def own_page(page: Page) -> Response:
    jobs = [job for job in current(page.services.jobs) if job.active or job.kind == "embed"]
    models = {
        model.name: model.title + ("" if is_downloaded(model.name) else f" ({model.to_download})")
        for model in page.services.lab.models
        if model.can("sentences")
    }
    return render(
        page,
        **queue_context(page, jobs),
        models=models,
        limits={"bytes": MAX_BYTES, "texts": MAX_TEXTS},
        embedded=[job.result for job in jobs if isinstance(job.result, Imported)],
        poll=450 if any(job.active for job in jobs) else None,
    )


@uploads.post(OWN_SENTENCES.path, include_in_schema=False)
def embed_form(page: Paged, order: Ordered) -> Response:
    _start(page.services, order)
    return stay(page, page.links.url(OWN_SENTENCES.path))


@uploads.post("/api/sentences", status_code=202)
def embed_texts(services: Served, order: Ordered) -> JobStatus:
    """Queue the making of a set of sentences. Its name here is the job's `title`."""
    return JobStatus.of(_start(services, order))


@uploads.post(f"{OWN_SENTENCES.path}/preview", include_in_schema=False)
async def preview_form(page: Paged, order: Ordered) -> Response:
    shown: dict[str, object] = {"preview": None, "fault": None, "column": order.column}
    try:
        if order.text.strip() or _file_in(order):
            shown["preview"] = await preview_texts(page.request, page.services, order)
    except (InputError, UnavailableError) as error:  # in the preview's place, so no older one stays
        shown["fault"] = str(error)
        if order.column:  # the list of columns must stay, so that another can be chosen
            with suppress(InputError, UnavailableError):
                usual = order.model_copy(update={"column": ""})
                shown["preview"] = await preview_texts(page.request, page.services, usual)
    return render_template(page, "fragments/sentences/preview.html", shown)


@uploads.post("/api/sentences/preview")
async def preview_texts(request: Request, services: Served, order: Ordered) -> TextsPreview:
    """What would be read of this file or text. Nothing is kept."""
    given = await run_in_threadpool(_given, services, order)
    return await previewed(request, services, given.file.name, given.preview)


@router.post("/api/spaces/{name}/model", status_code=202)
def name_model(services: Served, name: str, order: ModelOrder) -> JobStatus:
    """Queue a check that this model made a set's ready-made vectors. The set is then searchable."""
    return JobStatus.of(services.tasks.start_naming(name, services.lab.encoder(order.model)))


@router.post("/experiments/{name}/model", include_in_schema=False)
def name_model_form(page: Paged, name: str, model: Annotated[str, Form()]) -> Response:
    return job_line(page, name_model(page.services, name, ModelOrder(model)).id)


def _start(services: Services, order: TextsOrder) -> Job:
    given = _given(services, order)
    stem = "sentences" if given.file.name == PASTED else PurePosixPath(given.file.name).stem
    name = order.name.strip() or services.tasks.spare_space_name(usable_name(stem, "sentences"))
    return services.tasks.start_embedding(given.checked(services.library, name))


def _given(services: Services, order: TextsOrder) -> EmbedRequest:
    with blaming("file"):
        upload = _file_in(order)
        if bool(upload) == bool(order.text.strip()):
            raise InputError(
                f"Either paste some text or choose a file{', but not both' * bool(upload)}."
            )
        if upload:
            name = PurePosixPath(str(upload.filename).replace("\\", "/")).name
            upload.file.seek(0)
            file = TextFile(name, upload.file.read(), order.encoding or None)
        else:
            file = TextFile(PASTED, order.text.encode(), "utf-8")
        check_size(len(file.data))
    model, device = services.lab.encoder(order.model), services.settings.device
    return EmbedRequest(file, order.column or None, order.read_as or None, model, device)


def _file_in(order: TextsOrder) -> UploadFile | None:
    return order.file if order.file and order.file.filename else None
