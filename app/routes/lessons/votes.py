"""The room's vote on a lesson's screen. Its id is the lesson's name and the screen's number."""

from collections.abc import Hashable

from ...classroom.lesson_file import Screen
from ...classroom.poll import Poll
from ...classroom.room import Room
from ...classroom.stage import lesson_at
from ...rendering.page import Page
from ...views import site
from ...views.parameters import SCREEN


def vote_id(page: Page) -> str:
    return f"{page.request.path_params['name']}-{page.value(SCREEN)}"


def standing_in_the_vote(page: Page) -> Hashable:
    """All that a screen shows of the room which can change without the followers being told."""
    if page.room is None or SCREEN.name in site.SCREEN.complaints(page.query):
        return None
    poll = page.room.opened(vote_id(page))
    return poll, poll and page.vote_in(poll), page.room.is_in_use


def poll_of(page: Page, id: str, screen: Screen) -> Poll | None:
    """The room's vote on this screen. Whoever is not in a room guesses alone."""
    if not screen.options or page.room is None:
        return None
    if page.teacher:
        _take_back_if_missed(page.room, id)
    if page.teacher or (page.seat and page.room.opened(id)):
        # Asked on a student's behalf too, so that whoever first meets an edit starts it afresh.
        return page.room.ask(id, screen.title, screen.options, screen.correct)
    return None


def keeps_answers(page: Page) -> bool:
    """Whether a class is under way, and this visitor lacks the key."""
    return page.room is not None and page.room.is_in_use and not page.teacher


def awaits_the_room(page: Page, id: str, screen: Screen) -> bool:
    """Whether a guess made alone would give away a vote that is open, or still to come."""
    if not (page.room and screen.options and keeps_answers(page)):
        return False
    if poll := page.room.opened(id):
        return not (poll.revealed and poll.asks(screen.title, screen.options, screen.correct))
    name, _ = lesson_at(page.room.stage.lesson_place) or (None, None)
    return id.rpartition("-")[0] == name


def start_over(room: Room) -> None:
    """Teaching starts at the room's place. At a lesson's very start, all of it is asked again."""
    name, screen = room.stage.lesson or (None, None)
    for id in room.revealed:
        if id.rpartition("-")[0] == name and (screen == "" or room.has_missed(id)):
            room.reveal(id, False)


def _take_back_if_missed(room: Room, id: str) -> None:
    """A reveal from a rehearsal or an earlier class, unless the room is looking at its votes."""
    name, screen = room.stage.lesson or (None, None)
    is_on_stage = id == f"{name}-{screen or 1}"
    if room.has_missed(id) and not (is_on_stage and room.poll(id).votes):
        room.reveal(id, False)
