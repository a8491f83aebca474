"""The room's vote on a lesson's screen."""

from ..classroom.lesson_file import Screen
from ..classroom.poll import Poll
from ..rendering.page import Page


def poll_of(page: Page, id: str, screen: Screen) -> Poll | None:
    """The room's vote on this screen. Whoever is not in a room guesses alone."""
    if not screen.options or page.room is None:
        return None
    if page.teacher:
        return page.room.ask(id, screen.title, screen.options, screen.correct)
    return page.room.opened(id) if page.seat else None
