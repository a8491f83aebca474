"""A page that no browser has asked for, to try a lesson's view or to export it."""

import asyncio
from dataclasses import replace
from urllib.parse import urlencode

from fastapi import Request
from starlette.types import Message

from ..classroom.visitors import STRANGER
from ..jobs.on_demand import PASSING_HEADER
from ..rendering.page import Page
from ..services import Services
from ..views.declaration import Query, View


def unattended(services: Services, view: View, query: Query, name: str = "") -> Page:
    """As a stranger sees it outside any room, with no model downloaded. It starts no work.

    `name` fills in the path of a lesson.
    """
    scope = {
        "type": "http",
        "method": "GET",
        "path": view.path.format(name=name),
        "path_params": {"name": name},
        "query_string": urlencode(query, doseq=True).encode(),
        "headers": [(b"accept", b"text/html"), (PASSING_HEADER.encode(), b"yes")],
        "state": {"visitor": STRANGER},
    }
    alone = replace(services, room=None, lab=services.lab.without_models())
    return Page(Request(scope, _never), alone, view)


async def _never() -> Message:
    """Nobody is there to send anything, or to leave."""
    return await asyncio.Future[Message]()
