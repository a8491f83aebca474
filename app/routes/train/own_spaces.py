"""Stored spaces: renaming, deleting and labelling. An experiment's name works too."""

from fastapi import APIRouter, Response, UploadFile

from ...services import Served
from .experiments import MAX_LABEL_UPLOAD, AddedLabels, Encoding, Named, labelled, without_labels

router = APIRouter(tags=["Spaces"])
uploads = APIRouter(tags=["Spaces"], max_body_size=MAX_LABEL_UPLOAD)


@router.patch("/api/spaces/{name}")
def rename_space(services: Served, name: str, to: Named) -> Named:
    """Give one of your own spaces another name."""
    return Named(services.tasks.rename(name, to.name))


@router.delete("/api/spaces/{name}", status_code=204)
def delete_space(services: Served, name: str) -> None:
    """Delete one of your own spaces."""
    services.library.delete(name)


@uploads.post("/api/spaces/{name}/labels", status_code=201)
def add_space_labels(
    services: Served, name: str, file: UploadFile, encoding: Encoding = ""
) -> AddedLabels:
    """Add a `word,class` file as a label set."""
    return labelled(services.library, services.library.space(name), file, encoding)


@router.delete("/api/spaces/{name}/labels/{label_set}", status_code=204)
def delete_space_labels(services: Served, name: str, label_set: str) -> Response:
    """Remove an added label set. The header `Also-Removed-From` names any others that shared it."""
    return without_labels(services.library, name, label_set)
