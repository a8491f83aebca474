"""Stored experiments: listing, exporting, renaming, deleting and labelling."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, Response, UploadFile

from ...model.experiment.record import RunName
from ...model.results.maps import Embeddings, embeddings
from ...model.results.space_summary import LabelSummary
from ...model.results.summary import summarise
from ...model.storage.library import Entry
from ...model.text.documents import decode
from ...model.text.label_file import read_label_table
from ..rendering.exports import ExportFormat, as_one_file, export_files
from ..rendering.page import Page, Paged
from ..services import Chosen, Served, choose_if_there
from ..views.site import EXPERIMENTS
from .showing import shows
from .word import Step

router = APIRouter(tags=["Experiments"])
uploads = APIRouter(tags=["Experiments"], max_body_size=20_000_000)


@dataclass(frozen=True)
class Listing:
    experiments: list[Entry]


@dataclass(frozen=True)
class Named:
    name: str


@dataclass(frozen=True)
class AddedLabels:
    labels: LabelSummary | None
    notes: tuple[str, ...]


@shows(router, EXPERIMENTS)
def experiments_page(page: Page) -> Response:
    entries, chosen = page.library.entries(), page.labels_name
    readable = (entry.name for entry in entries if not entry.unreadable)
    return page.render(
        entries=entries,
        classes={
            name: choose_if_there(page.library, name, chosen).labels_name for name in readable
        },
        chosen=chosen,
        label_sets=(page.label_sets or {}) | {it: it for its in entries for it in its.label_sets},
    )


@router.get("/api/experiments")
def list_experiments(services: Served) -> Listing:
    """Every experiment. One that cannot be opened says why in `unreadable`."""
    return Listing(services.library.entries())


@router.get("/api/experiments/{name}/embeddings")
def experiment_embeddings(chosen: Chosen, run: RunName = "real", step: Step = None) -> Embeddings:
    """The whole embedding table. The first word is the unknown token."""
    return embeddings(chosen.experiment, chosen.labels, run, step)


@router.get("/api/experiments/{name}/export", response_class=Response)
def export(chosen: Chosen, format: ExportFormat, run: RunName = "real") -> Response:
    """A download. `projector` has two files, so it comes as a zip."""
    name, content = as_one_file(export_files(chosen.experiment, chosen.labels, format, run), format)
    prefix = chosen.experiment.name if format == "figures" else f"{chosen.experiment.name}-{run}"
    disposition = f"attachment; filename*=UTF-8''{quote(f'{prefix}-{name}')}"
    return Response(content, 200, {"Content-Disposition": disposition}, "application/octet-stream")


@router.patch("/api/experiments/{name}")
def rename_experiment(services: Served, name: str, to: Named) -> Named:
    """Give one of your own experiments another name."""
    return Named(services.tasks.rename(name, to.name))


@router.delete("/api/experiments/{name}", status_code=204)
def delete_experiment(services: Served, name: str) -> None:
    """Delete one of your own experiments."""
    services.library.delete(name)


@uploads.post("/api/experiments/{name}/labels", status_code=201)
def add_labels(services: Served, name: str, file: UploadFile) -> AddedLabels:
    """Add a `word,class` file as a label set, for every experiment on this corpus."""
    experiment = services.library.open(name)
    table = read_label_table(decode(file.file.read(), file.filename or "labels"))
    added = services.library.add_labels(experiment.corpus, table)
    return AddedLabels(summarise(experiment, added).labels, added.notes)


@router.delete("/api/experiments/{name}/labels/{label_set}", status_code=204)
def delete_labels(services: Served, name: str, label_set: str) -> None:
    """Remove an added label set."""
    services.library.delete_labels(services.library.open(name).corpus, label_set)


@router.post("/experiments/{name}/rename", include_in_schema=False)
def rename_form(page: Paged, name: str, to: Annotated[str, Form()] = "") -> Response:
    page.services.tasks.rename(name, to)
    return page.go_to(page.plain_url("/experiments"))


@router.post("/experiments/{name}/delete", include_in_schema=False)
def delete_form(page: Paged, name: str) -> Response:
    page.library.delete(name)
    return page.go_to(page.plain_url("/experiments"))


@uploads.post("/experiments/{name}/labels", include_in_schema=False)
def labels_form(page: Paged, name: str, file: UploadFile) -> Response:
    added = add_labels(page.services, name, file).labels
    return page.go_to(page.url("/", experiment=name, labels=added and added.name))


@router.post("/experiments/{name}/labels/{label_set}/delete", include_in_schema=False)
def delete_labels_form(page: Paged, name: str, label_set: str) -> Response:
    delete_labels(page.services, name, label_set)
    return page.go_to(page.url("/experiments", labels=None))
