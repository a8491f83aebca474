"""The sentences that the teacher picks from the inbox land on the map of sentences together."""

from contextlib import suppress

from starlette.concurrency import run_in_threadpool

from ....model.errors import InputError, UnavailableError, WordlensError
from ....model.lab.files.model_files import is_downloaded
from ....model.sentences.landing import added_texts
from ....model.sentences.search import SET, model_of
from ...classroom.lesson_folders import open_lesson
from ...classroom.room import Room
from ...rendering.page import Page
from ...views import parameters as p
from ...views.declaration import Query, View, view_at
from ...views.packing import LONGEST_ADDRESS
from ...views.site import SCREEN, SENTENCE_MAP, VIEWS
from .following import address_for_the_room

_PARTS = "finding,maps,real,plain"


def shows_sentences(page: Page) -> bool:
    view, _ = _shown(page)
    return view is not None and view.section is SENTENCE_MAP.section


async def put_on_the_map(page: Page, room: Room, text: str) -> None:
    """An error is raised here, where only the teacher sees it."""
    set_name = await run_in_threadpool(_checked_set, page)
    # Nothing is awaited from here on, so two picks in quick succession both land.
    view, _, query = view_at(_address(page), VIEWS) or (None, "", {})
    earlier = p.ADDED.read(query) if view is SENTENCE_MAP else ""
    added = "\n".join(added_texts(f"{earlier}\n{text}"))
    address = page.links.plain(SENTENCE_MAP.path, set=set_name, added=added, show=_PARTS)
    if len(address) > LONGEST_ADDRESS:
        raise InputError("The map has no room for more. Go back to the lesson to start afresh.")
    room.presentation.show_picked(address, text)


def _checked_set(page: Page) -> str | None:
    """The set that the room is looking at, or None for the included one."""
    name = SET.read(_shown(page)[1]) or None
    address_for_the_room(page.services, page.links.plain(SENTENCE_MAP.path, set=name))
    model = page.services.lab.find(model_of(page.library.space(name or page.listings.school_facts)))
    if not is_downloaded(model.name):
        raise UnavailableError(
            f"The map needs {model.title} to place a new sentence. Download it under Sentences."
        )
    return name


def _address(page: Page) -> str:
    address = page.room.presentation.address if page.room else None
    return (address or "").removeprefix(page.services.settings.prefix)


def _shown(page: Page) -> tuple[View | None, Query]:
    """The view that the room is looking at, even if it is inside a lesson."""
    view, name, query = view_at(_address(page), VIEWS) or (None, "", {})
    if view is SCREEN:
        with suppress(WordlensError, IndexError):
            lesson = open_lesson(page.library, name)
            if (screen := lesson.screen[p.SCREEN.read(query) - 1]).view:
                return screen.declared, lesson.query_of(screen)
    return view, query
