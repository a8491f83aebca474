"""Where the room is. It follows only to what is shared: an address can quote a private text."""

import asyncio
from contextlib import suppress
from urllib.parse import parse_qs, parse_qsl, urlencode

from cachetools import TTLCache
from starlette.concurrency import run_in_threadpool

from ....model.errors import ConflictError, NotFoundError, WordlensError
from ....model.storage.sharing import OwnWork
from ...classroom.lesson_folders import lesson_files, open_lesson
from ...classroom.poll import Poll
from ...classroom.room import NOT_OPEN, Room
from ...rendering.links import with_changes
from ...rendering.page import Page
from ...services import Services
from ...views import parameters as p
from ...views.declaration import CHOICES, Query, View, view_at
from ...views.site import SCREEN, VIEWS

_CHOICES = {choice.name for choice in CHOICES}
# Every phone keeps asking. Sharing by command does not change the room's version.
_recently_checked = TTLCache[tuple[str, str], asyncio.Task[list[OwnWork]]](maxsize=8, ttl=2)


def address_for_the_room(services: Services, address: str) -> str:
    """Refuses a view of unshared work, and removes a private name that the view ignores."""
    if unshared := services.unshared_at(address.removeprefix(services.settings.prefix)):
        raise ConflictError(
            f"The room cannot follow you there, since you have not shared {unshared[0].title}."
        )
    path, _, query = address.partition("?")
    pairs = parse_qsl(query, keep_blank_values=True)
    choices = {name: value for name, value in pairs if name in _CHOICES}
    if not (choices and services.unshared_at(f"/?{urlencode(choices)}")):
        return address
    return f"{path}?{urlencode([pair for pair in pairs if pair[0] not in _CHOICES])}"


async def address_to_follow(services: Services, room: Room) -> str | None:
    """The room's address, unless what it shows has been made private since the room went there."""
    if (address := room.presentation.address) is None:
        return None
    key = (address, room.presentation.version)
    if (check := _recently_checked.get(key)) is None:
        path = address.removeprefix(services.settings.prefix)
        check = asyncio.create_task(run_in_threadpool(services.unshared_at, path))
        _recently_checked[key] = check  # phones that ask meanwhile wait for the same check
    return None if await asyncio.shield(check) else address


async def visible_poll(services: Services, room: Room, id: str) -> Poll:
    """A lesson's question may quote its experiment, so it is hidden whenever the lesson is."""
    lesson, library = id.rpartition("-")[0], services.library

    def is_hidden() -> bool:
        return lesson not in lesson_files(library) and lesson in lesson_files(library.whole)

    if lesson != "" and await run_in_threadpool(is_hidden):
        raise NotFoundError(NOT_OPEN)
    return room.poll(id)


def view_of_the_class(page: Page) -> tuple[View | None, Query]:
    """The view where the class is, even if it is inside a lesson."""
    place = page.room.presentation.place if page.room else None
    view, name, query = view_at(place or "", VIEWS) or (None, "", {})
    if view is SCREEN:
        with suppress(WordlensError, IndexError):
            lesson = open_lesson(page.library, name)
            if (screen := lesson.screen[p.SCREEN.read(query) - 1]).view:
                changes = parse_qs(p.STATE.read(query), keep_blank_values=True)
                view = screen.declared
                return view, with_changes(view, lesson.query_of(screen), changes)
    return view, query
