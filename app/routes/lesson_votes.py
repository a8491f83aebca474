"""The room's vote on a lesson's screen."""

from ..classroom.lesson_file import Screen
from ..classroom.poll import Poll
from ..rendering.page import Page


def poll_of(page: Page, id: str, screen: Screen) -> Poll | None:
    """The room's vote on this screen. Whoever is not in a room guesses alone."""
    if not screen.options or page.room is None:
        return None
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
