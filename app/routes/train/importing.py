"""Import: uploading a file of vectors or a bundle, and watching it come in."""

from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

import regex
from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from ....model.errors import InputError, UnavailableError, blaming
from ....model.sentences.embedding import naming
from ....model.storage.bundle_archive import check_bundle, is_bundle
from ....model.storage.imported import Imported
from ....model.storage.importing import START_BYTES, ImportRequest
from ....model.storage.safe_names import usable_name
from ....model.vectors.file_opening import UserFile
from ....model.vectors.preview import VectorPreview
from ....model.vectors.reader import DEFAULT_LIMIT, check_start
from ....model.vectors.rows import MAX_WIDTH
from ....model.vectors.space import MIN_WORDS
from ...jobs.job_queue import Job, current
from ...rendering.page import Page, Paged
from ...rendering.responses import render, render_template, stay
from ...services import Served, Services
from ...views.site import IMPORT
from ..showing import shows
from .jobs import JobStatus, previewed, queue_context
from .receiving import Received, received_form

MAX_UPLOAD = 2_000_000_000
_LIMITS = {
    "bytes": MAX_UPLOAD,
    "words": DEFAULT_LIMIT,
    "fewest": MIN_WORDS,
    "width": MAX_WIDTH,
    "start": START_BYTES,
}
_FILE = {"type": "string", "format": "binary", "contentMediaType": "application/octet-stream"}
_FIELDS = {
    "file": _FILE | {"description": "The vectors, or a bundle."},
    "metadata": _FILE | {"description": "The words, if they are in a second file."},
    "limit": {"type": "integer", "default": DEFAULT_LIMIT, "description": "Words to read."},
    "encoding": {"type": "string", "description": "Such as windows-1252, if the guess is wrong."},
    "column": {"type": "string", "description": "For a set of sentences, the column of texts."},
    "model": {"type": "string", "description": "For a set of sentences, the model that made it."},
}
_NAME = {"type": "string", "description": "By default, the file's or the bundle's own."}

router = APIRouter(tags=["Spaces"])
# A little over the limit on the files themselves, to leave room for the form.
uploads = APIRouter(tags=["Spaces"], max_body_size=MAX_UPLOAD + 100_000)


def _described(**fields: object) -> dict[str, object]:
    """FastAPI cannot describe a form that it does not read."""
    form = {"type": "object", "required": ["file"], "properties": fields}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": form}}}}


@shows(IMPORT)
def import_page(page: Page) -> Response:
    # Training shares the queue, and shows here only while an import might wait for it.
    jobs = [job for job in current(page.services.jobs) if job.active or job.kind == "import"]
    return render(
        page,
        **queue_context(page, jobs),
        limits=_LIMITS,
        models=page.services.lab.titles_of_those_with("sentences"),
        imported=[job.result for job in jobs if isinstance(job.result, Imported)],
        poll=450 if any(job.active for job in jobs) else None,
    )


@uploads.post("/import", include_in_schema=False)
async def import_form(page: Paged) -> Response:
    await _start(page.request, page.services)
    return stay(page, page.links.url("/import"))


@uploads.post("/api/spaces", status_code=202, openapi_extra=_described(**_FIELDS, name=_NAME))
async def import_space(request: Request, services: Served) -> JobStatus:
    """Queue the import of a file of vectors or a bundle. Its name here is the job's `title`."""
    return JobStatus.of(await _start(request, services))


@uploads.post("/import/preview", include_in_schema=False)
async def preview_form(page: Paged) -> Response:
    shown: dict[str, object] = {"preview": None, "fault": None, "notice": None}
    async with received_form(page.request, page.library.home) as form:
        try:
            if (file := form.files.get("file")) and not await run_in_threadpool(is_bundle, file):
                shown["preview"] = await _preview(form, page.request, page.services)
        except InputError as error:  # shown in the preview's place, so that no older one stays
            shown["fault"] = str(error)
        except UnavailableError as error:
            shown["notice"] = str(error)
    return render_template(page, "fragments/importing/preview.html", shown)


@uploads.post("/api/spaces/preview", openapi_extra=_described(**_FIELDS))
async def preview_space(request: Request, services: Served) -> VectorPreview:
    """What an import would read of these files. Nothing is kept."""
    async with received_form(request, services.library.home) as form:
        return await _preview(form, request, services)


async def _preview(form: Received, request: Request, services: Services) -> VectorPreview:
    given = _given(form, services)
    task = partial(given.preview, is_start="start" in form.fields)
    return await previewed(request, services, given.file.name, task)


async def _start(request: Request, services: Services) -> Job:
    async with received_form(request, services.library.home) as form:
        checked = await run_in_threadpool(_checked, form, services)
        job = services.tasks.start_import(checked, form.folder)
        form.is_kept = True
        return job


def _given(form: Received, services: Services) -> ImportRequest:
    with blaming("file"):
        if (file := form.files.get("file")) is None:
            raise InputError("Choose a file of embeddings, or a bundle.")
    with blaming("limit"):
        try:
            limit = int(typed) if (typed := form.fields.get("limit")) else None
        except ValueError as error:
            raise InputError("The limit must be a whole number of words.") from error
    encoding = form.fields.get("encoding") or None
    request = ImportRequest(file, form.files.get("metadata"), limit, encoding)
    if model := form.fields.get("model"):
        named = partial(naming, services.lab.encoder(model), services.settings.device)
        request = replace(request, model=named)
    return replace(request, column=form.fields.get("column") or None)


def _checked(form: Received, services: Services) -> ImportRequest:
    given = _given(form, services)
    name = form.fields.get("name") or services.tasks.spare_space_name(_own_name(given.file))
    request = given.checked(services.library, name)
    if not is_bundle(given.file):
        check_start(given.file, given.metadata is not None, given.most_words, given.encoding)
    return request


def _own_name(file: UserFile) -> str:
    if is_bundle(file):
        return usable_name(check_bundle(file).name, otherwise="bundle")
    stem = PurePosixPath(regex.sub(r"(?i)\.(gz|zip)$", "", file.name.replace("\\", "/"))).stem
    return usable_name(stem, otherwise="vectors")
