"""The room's vote on a lesson's screen. Its id is the lesson's name and the screen's number."""

from ..classroom.lesson_file import Screen
from ..classroom.poll import Poll
from ..classroom.room import Room
from ..rendering.page import Page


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


def is_being_voted(page: Page, id: str, screen: Screen) -> bool:
    """Whether the room's vote on this screen is open and unrevealed, whoever asks."""
    poll = page.room.opened(id) if page.room and screen.options else None
    if poll is None:
        return False
    return not poll.revealed or not poll.asks(screen.title, screen.options, screen.correct)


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
