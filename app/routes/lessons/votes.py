"""The room's vote on a lesson's screen. Its id is the lesson's name and the screen's number."""

from collections.abc import Hashable

from ...classroom.lesson_file import Lesson, Screen
from ...classroom.poll import Poll
from ...classroom.room import Room
from ...rendering.page import Page
from ...views import site
from ...views.parameters import SCREEN


def vote_id(page: Page) -> str:
    return f"{page.request.path_params['name']}-{page.value(SCREEN)}"


def standing_in_the_vote(page: Page) -> Hashable:
    """All that a screen shows of the room which can change without the followers being told."""
    if page.room is None or SCREEN.name in site.SCREEN.complaints(page.query):
        return None
    room, poll = page.room, page.room.opened(vote_id(page))
    teaching = room.is_in_use, room.presentation.is_led, room.screen_being_taught
    return poll, poll and page.votes.in_poll(poll), teaching


def belongs_to_the_class(page: Page, lesson: Lesson) -> bool:
    """Whether the class is being taught this screen's lesson, and has not reached its end."""
    name, screen = (page.room and page.room.screen_being_taught) or (None, None)
    is_at_the_end = (screen or "1") == str(len(lesson.screen))
    is_earlier = page.value(SCREEN) < len(lesson.screen)
    return name == page.request.path_params["name"] and not (is_at_the_end and is_earlier)


def poll_of(page: Page, id: str, screen: Screen, is_in_class: bool) -> Poll | None:
    """The room's vote on this screen. Whoever has no part in one guesses alone."""
    room = page.room
    if not screen.options or room is None:
        return None
    if page.visitor.has_key:
        _take_back_if_missed(room, id)
    elif not (
        page.visitor.seat and (poll := room.opened(id)) and _takes_part(page, poll, is_in_class)
    ):
        return None
    # Asked on a student's behalf too, so that whoever first meets an edit starts it afresh.
    return room.ask(id, screen.title, screen.options, screen.correct)


def _takes_part(page: Page, poll: Poll, is_in_class: bool) -> bool:
    """Where nobody leads, a question that the teacher opens is for the class, and no preview."""
    assert page.room
    has_voted = page.votes.in_poll(poll) is not None
    return is_in_class or not page.room.presentation.is_led or (poll.revealed and has_voted)


def keeps_answers(page: Page) -> bool:
    """Whether a class is under way, and this visitor lacks the key."""
    return page.room is not None and page.room.is_in_use and not page.visitor.has_key


def awaits_the_room(page: Page, id: str, screen: Screen, is_in_class: bool) -> bool:
    """Whether a guess made alone would give away a vote that is open, or still to come."""
    if not (page.room and screen.options and is_in_class) or page.visitor.has_key:
        return False
    poll = page.room.opened(id)
    return not (poll and poll.revealed and poll.asks(screen.title, screen.options, screen.correct))


def start_over(room: Room) -> None:
    """Teaching starts at the room's place. At a lesson's very start, all of it is asked again."""
    name, screen = room.presentation.lesson or (None, None)
    for id in room.revealed:
        if id.rpartition("-")[0] == name and (screen == "" or room.has_missed(id)):
            room.reveal(id, False)


def _take_back_if_missed(room: Room, id: str) -> None:
    """A reveal from a rehearsal or an earlier class, unless the room is looking at its votes."""
    name, screen = room.presentation.lesson or (None, None)
    is_presented = id == f"{name}-{screen or 1}"
    if room.has_missed(id) and not (is_presented and room.poll(id).votes):
        room.reveal(id, False)
