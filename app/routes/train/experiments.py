"""Stored experiments and spaces: listing, renaming, deleting and labelling."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Response, UploadFile

from ....model.errors import NotFoundError
from ....model.experiment.record import RunName
from ....model.results.maps import Embeddings, embeddings
from ....model.results.space_summary import LabelSummary, summarise_space
from ....model.storage.entries import Entry, SpaceEntry, kind_of
from ....model.storage.safe_names import folded
from ....model.text.documents import decode
from ....model.text.label_file import LabelTable, read_label_table
from ...rendering.page import Page, Paged
from ...rendering.responses import go_to, render
from ...rendering.selection import Chosen, choose_if_there
from ...services import Served
from ...views.site import EXPERIMENTS
from ..showing import shows
from ..signatures import Step

MAX_LABEL_UPLOAD = 20_000_000

Encoding = Annotated[str, Form(description="Such as windows-1251. By default it is detected.")]


def _refuse_a_space(services: Served, name: str) -> None:
    """A script that clears out experiments must not reach a space by accident."""
    if any(folded(entry.name) == folded(name) for entry in services.library.space_entries()):
        raise NotFoundError(f"“{name}” is not an experiment but a space, under /api/spaces.")


router = APIRouter(tags=["Experiments"])
only_experiments = APIRouter(tags=["Experiments"], dependencies=[Depends(_refuse_a_space)])
any_space = APIRouter(tags=["Spaces"])
uploads = APIRouter(max_body_size=MAX_LABEL_UPLOAD)


@dataclass(frozen=True)
class Listing:
    experiments: list[Entry]
    spaces: list[SpaceEntry]


@dataclass(frozen=True)
class Named:
    name: str


@dataclass(frozen=True)
class AddedLabels:
    labels: LabelSummary | None
    notes: tuple[str, ...]


@shows(EXPERIMENTS)
def experiments_page(page: Page) -> Response:
    experiments, spaces = page.library.entries(), page.library.space_entries()
    entries: list[Entry | SpaceEntry] = [*experiments, *spaces]
    added = {name: name for entry in entries for name in entry.label_sets}
    chosen = page.chosen.labels_name
    # Only where one is chosen, so that listing a large space does not open it.
    readable = (entry.name for entry in entries if chosen and not entry.unreadable)
    return render(
        page,
        experiments=experiments,
        spaces=spaces,
        classes={
            name: choose_if_there(page.library, name, chosen).labels_name for name in readable
        },
        chosen=chosen,
        same_words={
            entry.name: page.library.sharing_labels(entry.name)
            for entry in entries
            if entry.label_sets
        },
        label_sets=(page.chosen.label_sets or {}) | added,
    )


def label_table(file: UploadFile, encoding: str) -> LabelTable:
    return read_label_table(decode(file.file.read(), file.filename or "labels", encoding))


@router.get("/api/experiments")
def list_experiments(services: Served) -> Listing:
    """Every experiment and space. One that cannot be opened says why in `unreadable`."""
    return Listing(services.library.entries(), services.library.space_entries())


@router.get("/api/experiments/{name}/embeddings")
def experiment_embeddings(chosen: Chosen, run: RunName = "real", step: Step = None) -> Embeddings:
    """The whole embedding table. The first word is the unknown token."""
    return embeddings(chosen.experiment, chosen.labels, run, step)


@only_experiments.patch("/api/experiments/{name}", name="rename_experiment")
@any_space.patch("/api/spaces/{name}")
def rename_space(services: Served, name: str, to: Named) -> Named:
    """Give one of your own experiments or spaces another name."""
    return Named(services.tasks.rename(name, to.name))


@only_experiments.delete("/api/experiments/{name}", status_code=204, name="delete_experiment")
@any_space.delete("/api/spaces/{name}", status_code=204)
def delete_space(services: Served, name: str) -> None:
    """Delete one of your own experiments or spaces."""
    services.library.delete(name)


@uploads.post("/api/experiments/{name}/labels", status_code=201, tags=["Experiments"])
def add_labels(
    services: Served, name: str, file: UploadFile, encoding: Encoding = ""
) -> AddedLabels:
    """Add a `word,class` file as a label set, for every experiment on this corpus."""
    services.library.open(name)  # a space's name is refused here
    return add_space_labels(services, name, file, encoding)


@uploads.post("/api/spaces/{name}/labels", status_code=201, tags=["Spaces"])
def add_space_labels(
    services: Served, name: str, file: UploadFile, encoding: Encoding = ""
) -> AddedLabels:
    """Add a `word,class` file as a label set."""
    space = services.library.space(name)
    added = services.library.add_labels(space, label_table(file, encoding))
    return AddedLabels(summarise_space(space, added).labels, added.notes)


@only_experiments.delete("/api/experiments/{name}/labels/{label_set}", status_code=204)
@any_space.delete(
    "/api/spaces/{name}/labels/{label_set}", status_code=204, name="delete_space_labels"
)
def delete_labels(services: Served, name: str, label_set: str) -> Response:
    """Remove an added label set. The header `Also-Removed-From` names any others that shared it."""
    library = services.library
    library.check_spelling(name)
    space = library.space(name)
    library.delete_labels(space, label_set)
    others = ", ".join(map(quote, library.sharing_labels(space.name)))
    return Response(status_code=204, headers={"Also-Removed-From": others} if others else None)


@router.post("/experiments/{name}/rename", include_in_schema=False)
def rename_form(page: Paged, name: str, to: Annotated[str, Form()] = "") -> Response:
    page.services.tasks.rename(name, to)
    return go_to(page, page.links.plain("/experiments"))


@router.post("/experiments/{name}/delete", include_in_schema=False)
def delete_form(page: Paged, name: str) -> Response:
    page.library.delete(name)
    return go_to(page, page.links.plain("/experiments"))


@uploads.post("/experiments/{name}/labels", include_in_schema=False)
def labels_form(page: Paged, name: str, file: UploadFile, encoding: Encoding = "") -> Response:
    added = add_space_labels(page.services, name, file, encoding).labels
    named = {kind_of(page.library.folder(name)): name}
    return go_to(page, page.links.plain("/", **named, labels=added and added.name))


@router.post("/experiments/{name}/labels/{label_set}/delete", include_in_schema=False)
def delete_labels_form(page: Paged, name: str, label_set: str) -> Response:
    delete_labels(page.services, name, label_set)
    return go_to(page, page.links.url("/experiments", labels=None))
