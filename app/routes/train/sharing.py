"""The switch that lets visitors without the key see some of the teacher's own work."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Response

from ....model.storage.sharing import OwnWork, share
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
    work = share(services.library, name, to.label_set, to.shared)
    # The job that made it goes with it, since that holds its name and its last map.
    made_it = [job for job in services.training.jobs if job.title == work.name]
    if made_it and to.label_set is None:
        made_it[-1].is_shared = to.shared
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
