"""Downloads of a whole experiment or space."""

from functools import partial
from typing import Literal

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from ....model.errors import ForbiddenError
from ....model.experiment.record import RunName
from ....model.storage.library import SHIPPED
from ....model.vectors.export import VectorFormat
from ...access.gate import NEEDS_KEY
from ...classroom.visitors import visitor_of
from ...rendering.downloads import send_alone, send_shared
from ...rendering.exports import DownloadFormat, as_one_file
from ...rendering.selection import Chosen, ChosenToShow, Selection

MOST_SHARED_NUMBERS = 10_000_000
"""A larger space is made afresh for each who asks, since sharing it would fill the disk."""

router = APIRouter()


@router.get("/api/experiments/{name}/export", response_class=Response, tags=["Experiments"])
async def export(
    request: Request,
    chosen: Chosen,
    shown: ChosenToShow,
    format: DownloadFormat,
    run: RunName = "real",
) -> Response:
    """A download. `projector` has two files, so it comes as a zip. A `bundle` holds the text."""
    await run_in_threadpool(lambda: chosen.experiment)  # a space's name is refused here
    return await _download(request, shown if format == "figures" else chosen, format, run)


@router.get("/api/spaces/{name}/export", response_class=Response, tags=["Spaces"])
async def export_space(
    request: Request, chosen: Chosen, format: Literal[VectorFormat, "bundle"], run: RunName = "real"
) -> Response:
    """A download. `projector` has two files, so it comes as a zip. `shuffled` is the control."""
    return await _download(request, chosen, format, run)


async def _download(
    request: Request, chosen: Selection, format: DownloadFormat, run: RunName
) -> Response:
    stamp, space, experiment = await run_in_threadpool(
        lambda: (chosen.library.stamp(), chosen.space, chosen.trained)
    )
    # Whoever shares an experiment is told that visitors can read lines of its text, and no more.
    is_own_text = experiment is not None and space.name not in SHIPPED
    if format == "bundle" and is_own_text and not visitor_of(request.scope).has_key:
        raise ForbiddenError(f"This bundle holds the experiment's whole text. {NEEDS_KEY}")
    make = partial(as_one_file, chosen.library, chosen.name, chosen.labels_name, format, run)
    if space.vectors.size > MOST_SHARED_NUMBERS:
        return await send_alone(make)
    return await send_shared(request, (stamp, make.args), make)
