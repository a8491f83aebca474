"""The room follows the teacher only to what is shared: an address can quote a private text."""

from urllib.parse import parse_qsl, urlencode

from cachetools import TTLCache
from starlette.concurrency import run_in_threadpool

from ....model.errors import ConflictError, NotFoundError
from ...classroom.lesson_folders import lesson_files
from ...classroom.poll import Poll
from ...classroom.room import NOT_OPEN, Room
from ...services import Services
from ...views.declaration import CHOICES

_CHOICES = {choice.name for choice in CHOICES}
# Every phone asks every second. Sharing by command does not change the room's version.
_recently_checked = TTLCache[tuple[str, str], bool](maxsize=8, ttl=2)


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
    if (is_private := _recently_checked.get(key)) is None:
        path = address.removeprefix(services.settings.prefix)
        unshared = await run_in_threadpool(services.unshared_at, path)
        is_private = _recently_checked[key] = bool(unshared)
    return None if is_private else address


async def visible_poll(services: Services, room: Room, id: str) -> Poll:
    """A lesson's question may quote its experiment, so it is hidden whenever the lesson is."""
    lesson, library = id.rpartition("-")[0], services.library

    def is_hidden() -> bool:
        return lesson not in lesson_files(library) and lesson in lesson_files(library.whole)

    if lesson != "" and await run_in_threadpool(is_hidden):
        raise NotFoundError(NOT_OPEN)
    return room.poll(id)
