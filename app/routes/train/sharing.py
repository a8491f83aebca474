"""The switch that lets visitors without the key see some of the teacher's own work."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Response

from ....model.storage.sharing import OwnWork
from ...rendering.page import Paged
from ...rendering.responses import stay
from ...services import Served

router = APIRouter(tags=["Spaces"])


@dataclass(frozen=True)
class Sharing:
    shared: bool
    label_set: str | None = None
    """To share only this added label set."""


@router.put("/api/spaces/{name}/shared")
def set_shared(services: Served, name: str, to: Sharing) -> OwnWork:
    """Share one of your own experiments or spaces, with its label sets, or stop sharing it."""
    work = services.tasks.share(name, to.label_set, to.shared)
    if services.room:
        services.room.presentation.outdate()
    return work


@router.post("/experiments/{name}/shared", include_in_schema=False)
def sharing_form(
    page: Paged,
    name: str,
    shared: Annotated[bool, Form()],
    label_set: Annotated[str | None, Form()] = None,
) -> Response:
    set_shared(page.services, name, Sharing(shared, label_set))
    return stay(page, page.links.plain("/experiments"))
