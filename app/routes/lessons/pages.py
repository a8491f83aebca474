"""Lessons: the list, each screen, the teacher's notes and the worksheet."""

from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from urllib.parse import parse_qs

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from markupsafe import Markup
from starlette.concurrency import run_in_threadpool

from ....model.errors import ForbiddenError, NotFoundError, blaming
from ...classroom.lesson_file import Lesson, Screen
from ...classroom.presentation import lesson_at
from ...classroom.shelf import Shelved, lesson_file, open_lesson, passed_over, shelf
from ...rendering.links import UNSET, Nest
from ...rendering.page import Page, Paged
from ...rendering.responses import render, render_template
from ...views import parameters, site
from ..showing import respond, shows
from .checks import checked_shelf
from .votes import hides_answers, vote_id, vote_on, vote_variant

RECORDED_TRAINING = f"{site.MAP.path}?step=0&show=maps,plain"

router = APIRouter(tags=["Lessons"])


@dataclass(frozen=True)
class LessonListing:
    lessons: list[Shelved]
    passed_over: list[str]
    """Why anything else in the lessons folder is not read. Empty without the teacher key."""


@shows(site.LESSONS)
async def lessons_page(page: Page) -> Response:
    listing, folder = vars(await list_lessons(page)), page.library.lessons
    is_locked = hides_answers(page)
    return await run_in_threadpool(render, page, **listing, folder=folder, is_locked=is_locked)


@router.get("/api/lessons")
async def list_lessons(page: Paged) -> LessonListing:
    """Every lesson, with its figures filled in. One that cannot be read says why in `broken`.

    While a class is under way, answers and notes are blank without the teacher key.
    """
    if hides_answers(page):
        entries = await run_in_threadpool(shelf, page.library)
        # The reason why a file is broken may quote its answer, so broken files are left out.
        whole = ((entry, entry.lesson) for entry in entries if entry.lesson)
        lessons = [replace(entry, lesson=lesson.without_answers()) for entry, lesson in whole]
    else:
        lessons = await checked_shelf(page.services)
    unread = await run_in_threadpool(passed_over, page.library) if page.visitor.has_key else []
    return LessonListing(lessons, unread)


@shows(site.SCREEN, variant=vote_variant)
async def screen_page(page: Page) -> Response:
    lesson = await run_in_threadpool(_named_lesson, page)
    number, guess = page.value(parameters.SCREEN), page.value(parameters.GUESS)
    if not 1 <= number <= len(lesson.screen):
        with blaming(parameters.SCREEN.name):
            raise NotFoundError(f"This lesson has screens 1 to {len(lesson.screen)}.")
    screen = lesson.screen[number - 1]
    if is_recorded := _lacks_live_training(page, screen):
        screen = screen.model_copy(update={"view": RECORDED_TRAINING})
    poll, waits = vote_on(page, lesson, screen)
    revealed = not screen.options or (poll.revealed if poll else guess is not None and not waits)
    nested = page.nested = _nested(page, lesson, screen) if screen.view and revealed else None
    view = await respond(nested) if nested else None
    if view and view.status_code == 204:
        return view  # a poll that found nothing new
    return await run_in_threadpool(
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
    name, lesson = page.request.path_params["name"], await run_in_threadpool(_named_lesson, page)
    if hides_answers(page):
        return render_template(page, "pages/lessons/locked.html", {"lesson": lesson})
    edges = accumulate((screen.minutes for screen in lesson.screen), initial=0.0)
    spans = [f"{start:g}–{end:g}" for start, end in pairwise(edges)]
    entries = await checked_shelf(page.services)
    warnings = [said for entry in entries if entry.name == name for said in entry.warnings]
    return await run_in_threadpool(
        render, page, name=name, lesson=lesson, spans=spans, warnings=warnings
    )


@shows(site.WORKSHEET)
def worksheet_page(page: Page) -> Response:
    lesson = _named_lesson(page)
    answers, is_locked = page.value(parameters.ANSWERS), hides_answers(page)
    if answers and is_locked:
        return render_template(page, "pages/lessons/locked.html", {"lesson": lesson})
    return render(page, lesson=lesson, answers=answers, is_locked=is_locked)


@router.get("/lessons/{name}/file", include_in_schema=False)
def lesson_download(page: Paged, name: str) -> Response:
    file = lesson_file(page.library, name)
    if hides_answers(page):
        raise ForbiddenError("While a class is under way, a lesson's file needs the teacher key.")
    return FileResponse(file, media_type="application/toml", filename=f"{name}.toml")


def _named_lesson(page: Page) -> Lesson:
    return open_lesson(page.library, page.request.path_params["name"])


def _lacks_live_training(page: Page, screen: Screen) -> bool:
    """Whether the screen trains, and this visitor can neither do so nor follow a teacher who is."""
    if not screen.view or screen.declared is not site.TRAIN or page.visitor.has_key:
        return False
    followed = page.room.presentation.place if page.room and page.visitor.seat else None
    return lesson_at(followed).poll_id != vote_id(page)


def _nested(page: Page, lesson: Lesson, screen: Screen) -> Page:
    """The screen's view as the lesson wrote it, with what has been changed in it since."""
    view = screen.declared
    changes = parse_qs(page.value(parameters.STATE), keep_blank_values=True)
    query = lesson.query_of(screen) | {
        name: changes[name] for name in view.takes if name in changes
    }
    for name in view.takes.keys() & changes.get(UNSET, ()):
        query.pop(name, None)
    nest = Nest(changes, lambda state: page.links.here(state=state))
    nested = Page(page.request, page.services, view, query, nest)
    nested.cache = page.cache
    page.cache.is_cacheable &= view.only_reads  # any other view shows jobs, which change
    return nested
