"""Lessons: the list, each screen, the teacher's notes and the worksheet."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qs, urlsplit

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from ...model.errors import NotFoundError
from ..classroom.lesson_file import Lesson, Screen
from ..classroom.room import Poll
from ..classroom.shelf import Shelved, lesson_file, open_lesson, shelf
from ..rendering.page import Page, Paged
from ..services import Served

router = APIRouter(tags=["Lessons"])


@dataclass(frozen=True)
class LessonListing:
    lessons: list[Shelved]


@router.get("/lessons", include_in_schema=False)
def lessons_page(page: Paged) -> Response:
    return page.render("lessons/list.html", lessons=shelf(page.library))


@router.get("/api/lessons")
def list_lessons(services: Served) -> LessonListing:
    """Every lesson, with its figures filled in. One that cannot be read says why in `broken`."""
    return LessonListing(shelf(services.library))


@router.get("/lessons/{name}", include_in_schema=False)
def screen_page(
    page: Paged, name: str, screen: int = 1, guess: int | None = None, state: str = ""
) -> Response:
    """`state` is what has been changed in the screen's view, as a query string."""
    lesson = open_lesson(page.library, name)
    if not 1 <= screen <= len(lesson.screen):
        raise NotFoundError(f"This lesson has screens 1 to {len(lesson.screen)}.")
    shown = lesson.screen[screen - 1]
    poll = _poll(page, f"{name}-{screen}", shown)
    return page.render(
        "lessons/screen.html",
        name=name,
        lesson=lesson,
        number=screen,
        screen=shown,
        view=_view(page, lesson, shown, state) if shown.view else None,
        poll=poll,
        guess=guess,
        revealed=not shown.options or (poll.revealed if poll else guess is not None),
    )


@router.get("/lessons/{name}/notes", include_in_schema=False)
def notes_page(page: Paged, name: str) -> Response:
    return page.render("lessons/notes.html", name=name, lesson=open_lesson(page.library, name))


@router.get("/lessons/{name}/worksheet", include_in_schema=False)
def worksheet_page(page: Paged, name: str, answers: bool = False) -> Response:
    lesson = open_lesson(page.library, name)
    return page.render("lessons/worksheet.html", name=name, lesson=lesson, answers=answers)


@router.get("/lessons/{name}/file", include_in_schema=False)
def lesson_download(page: Paged, name: str) -> Response:
    file = lesson_file(page.library, name)
    return FileResponse(file, media_type="application/toml", filename=file.name)


def _poll(page: Page, id: str, screen: Screen) -> Poll | None:
    """The room's vote on this screen. Whoever is not in a room guesses alone."""
    if not screen.options or page.room is None:
        return None
    if page.teacher:
        return page.room.ask(id, screen.title, screen.options, screen.correct)
    return page.room.opened(id) if page.seat else None


def _view(page: Page, lesson: Lesson, screen: Screen, state: str) -> str:
    address = urlsplit(screen.view)
    written = parse_qs(address.query)
    query: dict[str, Any] = {"experiment": lesson.experiment, "labels": None, **written}
    query |= parse_qs(state, keep_blank_values=True) | {"show": written["show"]}
    return page.url(address.path, **query)
