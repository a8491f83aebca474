"""The sentences that the teacher picks from the inbox land on the map of sentences together."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Form, Response
from starlette.concurrency import run_in_threadpool

from ....model.errors import InputError, UnavailableError
from ....model.lab.files.model_files import is_downloaded
from ....model.sentences.landing import MOST_ADDED
from ....model.sentences.search import SET, model_of
from ...classroom.inbox import Sent
from ...classroom.room import Room
from ...rendering.page import Page, Paged
from ...rendering.responses import stay
from ...views.packing import LONGEST_ADDRESS
from ...views.site import INBOX, SENTENCE_MAP
from .api import OpenRoom
from .following import address_for_the_room, view_of_the_class

_PARTS = "finding,maps,real,plain"

router = APIRouter(include_in_schema=False)


def shows_sentences(page: Page) -> bool:
    view, _ = view_of_the_class(page)
    return view is not None and view.section is SENTENCE_MAP.section


async def change_map(page: Page, room: Room, change: Callable[[list[Sent]], list[Sent]]) -> None:
    """Changes what is on the map, and shows it. Only the teacher sees an error."""
    set_name = await run_in_threadpool(_checked_set, page)
    # Nothing is awaited from here on, so two picks in quick succession both land.
    gathered = change(room.inbox.on_map)
    added = "\n".join(sent.text for sent in gathered)
    address = page.links.plain(SENTENCE_MAP.path, set=set_name, added=added, show=_PARTS)
    if len(gathered) > MOST_ADDED or len(address) > LONGEST_ADDRESS:
        raise InputError("The map is full. Take some sentences off it, at the foot of this page.")
    room.inbox.on_map = gathered
    if gathered:
        room.presentation.show_picked(address, gathered[-1].text)
    else:
        room.presentation.leave_student_text()


@router.post("/room/map")
async def take_off_form(page: Paged, room: OpenRoom, id: Annotated[str, Form()] = "") -> Response:
    """Without an id, it takes them all off."""
    await change_map(
        page, room, lambda gathered: [sent for sent in gathered if id not in ("", sent.id)]
    )
    return stay(page, page.links.url(INBOX.path))


def _checked_set(page: Page) -> str | None:
    """The set that the room is looking at, or None for the included one."""
    name = SET.read(view_of_the_class(page)[1]) or None
    address_for_the_room(page.services, page.links.plain(SENTENCE_MAP.path, set=name))
    model = page.services.lab.find(model_of(page.library.space(name or page.listings.school_facts)))
    if not is_downloaded(model.name):
        raise UnavailableError(
            f"The map needs {model.title} before it can place a new sentence. Download it under "
            "Sentences."
        )
    return name
