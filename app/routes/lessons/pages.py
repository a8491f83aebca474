"""Lessons: the list, each screen, the teacher's notes and the worksheet."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from urllib.parse import parse_qs

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from markupsafe import Markup

from ....model.errors import ForbiddenError, NotFoundError, blaming
from ....model.storage.library import EVERYDAY, SHIPPED_ONLY
from ...classroom.course import WORKSHEET_MINUTES, routes_through
from ...classroom.lesson_file import Lesson, Screen
from ...classroom.lesson_folders import (
    LessonEntry,
    lesson_entries,
    lesson_file,
    open_lesson,
    passed_over,
)
from ...classroom.poll import Poll
from ...classroom.presentation import lesson_at
from ...classroom.room import Room
from ...rendering.links import Nest, with_changes
from ...rendering.page import Page, Paged
from ...rendering.responses import render, render_template
from ...views import parameters, site
from ..showing import respond, shows
from ..threads import in_thread
from .checks import checked_lessons

RECORDED_TRAINING = f"{site.MAP.path}?step=0&show=maps,plain"

router = APIRouter(tags=["Lessons"])


@dataclass(frozen=True)
class LessonListing:
    lessons: list[LessonEntry]
    passed_over: list[str]
    """Why anything else in the lessons folder is not read. Empty without the teacher key."""


@shows(site.LESSONS)
async def lessons_page(page: Page) -> Response:
    listing, folder = vars(await list_lessons(page)), page.library.lessons
    routes, is_locked = routes_through(listing["lessons"]), _hides_answers(page)
    shown = {"routes": routes, "folder": folder, "is_locked": is_locked}
    shown["worksheet_minutes"] = WORKSHEET_MINUTES
    return await in_thread(lambda: render(page, **listing, **shown, dog=_first_numbers("dog")))


def _first_numbers(word: str) -> list[float]:
    """The start of its embedding, for the picture of the tour."""
    space = SHIPPED_ONLY.space(EVERYDAY)
    return list(space.runs["real"].rows(space.word_list.index[word])[:2].tolist())


@router.get("/api/lessons")
async def list_lessons(page: Paged) -> LessonListing:
    """Every lesson, with its figures filled in. One that cannot be read says why in `broken`.

    While a class is under way, answers and notes are blank without the teacher key.
    """
    if _hides_answers(page):
        entries = await in_thread(lesson_entries, page.library)
        # The reason why a file is broken may quote its answer, so broken files are left out.
        whole = ((entry, entry.lesson) for entry in entries if entry.lesson)
        lessons = [replace(entry, lesson=lesson.without_answers()) for entry, lesson in whole]
    else:
        lessons = await checked_lessons(page.services)
    unread = await in_thread(passed_over, page.library) if page.visitor.has_key else []
    return LessonListing(lessons, unread)


def _vote_variant(page: Page) -> Hashable:
    """What a screen shows of the room that can change while the room's version stays the same."""
    if page.room is None or parameters.SCREEN.name in site.SCREEN.complaints(page.query):
        return None
    room, poll = page.room, page.room.polls.get(_vote_id(page))
    teaching = room.is_in_use, room.presentation.is_led, room.screen_being_taught
    return poll, poll and page.votes.in_poll(poll), teaching


@shows(site.SCREEN, variant=_vote_variant)
async def screen_page(page: Page) -> Response:
    lesson = await in_thread(_named_lesson, page)
    number, guess = page.value(parameters.SCREEN), page.value(parameters.GUESS)
    if not 1 <= number <= len(lesson.screen):
        with blaming(parameters.SCREEN.name):
            raise NotFoundError(f"This lesson has screens 1 to {len(lesson.screen)}.")
    screen = lesson.screen[number - 1]
    if is_recorded := _lacks_live_training(page, screen):
        screen = screen.model_copy(update={"view": RECORDED_TRAINING})
    poll, waits = _vote_on(page, lesson, screen)
    revealed = not screen.options or (poll.revealed if poll else guess is not None and not waits)
    nested = page.nested = _nested(page, lesson, screen) if screen.view and revealed else None
    view = await respond(nested) if nested else None
    if view and view.status_code == 204:
        return view  # a poll that found nothing new
    return await in_thread(
        render,
        page,
        lesson=lesson,
        number=number,
        screen=screen,
        poll=poll,
        waits=waits,
        revealed=revealed,
        is_recorded=is_recorded,
        said=dict(enumerate(screen.options)).get(-1 if guess is None else guess),
        view=Markup(bytes(view.body).decode()) if view else None,
    )


@shows(site.NOTES)
async def notes_page(page: Page) -> Response:
    name, lesson = page.request.path_params["name"], await in_thread(_named_lesson, page)
    if _hides_answers(page):
        return render_template(page, "pages/lessons/locked.html", {"lesson": lesson})
    edges = accumulate((screen.minutes for screen in lesson.screen), initial=0.0)
    spans = [f"{start:g}–{end:g}" for start, end in pairwise(edges)]
    entries = await checked_lessons(page.services)
    warnings = [said for entry in entries if entry.name == name for said in entry.warnings]
    return await in_thread(render, page, name=name, lesson=lesson, spans=spans, warnings=warnings)


@shows(site.WORKSHEET)
def worksheet_page(page: Page) -> Response:
    lesson = _named_lesson(page)
    answers, is_locked = page.value(parameters.ANSWERS), _hides_answers(page)
    if answers and is_locked:
        return render_template(page, "pages/lessons/locked.html", {"lesson": lesson})
    return render(page, lesson=lesson, answers=answers, is_locked=is_locked)


@router.get("/lessons/{name}/file", include_in_schema=False)
def lesson_download(page: Paged, name: str) -> Response:
    file = lesson_file(page.library, name)
    if _hides_answers(page):
        raise ForbiddenError("While a class is under way, a lesson's file needs the teacher key.")
    return FileResponse(file, media_type="application/toml", filename=f"{name}.toml")


def _named_lesson(page: Page) -> Lesson:
    return open_lesson(page.library, page.request.path_params["name"])


def _lacks_live_training(page: Page, screen: Screen) -> bool:
    """Whether the screen trains, and this visitor can neither do so nor follow a teacher who is."""
    if not screen.view or screen.declared is not site.TRAIN or page.visitor.has_key:
        return False
    followed = page.room.presentation.place if page.room and page.visitor.seat else None
    return lesson_at(followed).poll_id != _vote_id(page)


def _nested(page: Page, lesson: Lesson, screen: Screen) -> Page:
    """The screen's view as the lesson wrote it, with what has been changed in it since."""
    view = screen.declared
    typed = page.value(parameters.OWN_SENTENCE)
    changes = parse_qs(page.value(parameters.STATE), keep_blank_values=True)
    query = with_changes(view, lesson.query_of(screen, typed), changes)
    nest = Nest(changes, lambda state: page.links.here(state=state))
    nested = Page(page.request, page.services, view, query, nest)
    nested.cache = page.cache
    page.cache.is_cacheable &= nested.only_reads
    return nested


def _vote_id(page: Page) -> str:
    """The id of the room's vote on this screen."""
    return f"{page.request.path_params['name']}-{page.value(parameters.SCREEN)}"


def _vote_on(page: Page, lesson: Lesson, screen: Screen) -> tuple[Poll | None, bool]:
    """The room's poll if this visitor takes part in it, and whether a guess must wait for it.

    Anyone else guesses alone, unless that would give away a vote that is open or still to come.
    """
    room, id = page.room, _vote_id(page)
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
    is_earlier = page.value(parameters.SCREEN) < len(lesson.screen)
    return name == page.request.path_params["name"] and not (is_at_the_end and is_earlier)


def _hides_answers(page: Page) -> bool:
    """Whether a class is under way, and this visitor lacks the key."""
    return page.room is not None and page.room.is_in_use and not page.visitor.has_key
