"""The room's vote on a lesson's screen. Its id is the lesson's name and the screen's number."""

from collections.abc import Hashable

from ...classroom.lesson_file import Lesson, Screen
from ...classroom.poll import Poll
from ...classroom.presentation import lesson_at
from ...classroom.room import Room
from ...rendering.page import Page
from ...views import site
from ...views.parameters import SCREEN


def vote_id(page: Page) -> str:
    return f"{page.request.path_params['name']}-{page.value(SCREEN)}"


def vote_variant(page: Page) -> Hashable:
    """What a screen shows of the room that can change while the room's version stays the same."""
    if page.room is None or SCREEN.name in site.SCREEN.complaints(page.query):
        return None
    room, poll = page.room, page.room.polls.get(vote_id(page))
    teaching = room.is_in_use, room.presentation.is_led, room.screen_being_taught
    return poll, poll and page.votes.in_poll(poll), teaching


def vote_on(page: Page, lesson: Lesson, screen: Screen) -> tuple[Poll | None, bool]:
    """The room's poll if this visitor takes part in it, and whether a guess must wait for it.

    Anyone else guesses alone, unless that would give away a vote that is open or still to come.
    """
    room, id = page.room, vote_id(page)
    if not screen.options or room is None:
        return None, False
    question = screen.title, screen.options, screen.correct
    if page.visitor.has_key:
        # A rehearsal's reveal is taken back, unless the room is looking at its votes.
        is_presented = id == lesson_at(room.presentation.place).poll_id
        if room.has_missed(id) and not (is_presented and room.poll(id).votes):
            room.reveal(id, False)
        return room.ask(id, *question), False

    poll, is_taught, own_poll = room.polls.get(id), _is_being_taught(page, room, lesson), None
    if poll and page.visitor.seat:
        shows_own_vote = poll.revealed and page.votes.in_poll(poll) is not None
        # While no tab leads, a question that the teacher opens is for the class, not a preview.
        if is_taught or not room.presentation.is_led or shows_own_vote:
            poll = own_poll = room.ask(id, *question)  # which starts an edited question afresh
    return own_poll, is_taught and not (poll and poll.revealed and poll.asks(*question))


def _is_being_taught(page: Page, room: Room, lesson: Lesson) -> bool:
    """Whether the class is being taught this screen's lesson, and has not reached its end."""
    name, screen = room.screen_being_taught
    is_at_the_end = (screen or "1") == str(len(lesson.screen))
    is_earlier = page.value(SCREEN) < len(lesson.screen)
    return name == page.request.path_params["name"] and not (is_at_the_end and is_earlier)


def hides_answers(page: Page) -> bool:
    """Whether a class is under way, and this visitor lacks the key."""
    return page.room is not None and page.room.is_in_use and not page.visitor.has_key
