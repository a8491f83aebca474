"""The shipped lessons as a course: a route of one hour, and a route of five."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ..views import site
from .lesson_file import Lesson
from .lesson_folders import LessonEntry

WORKSHEET_MINUTES = 10


@dataclass(frozen=True)
class Activity:
    title: str
    path: str
    minutes: float
    kind: Literal["lesson", "worksheet", "exploring"] = "exploring"
    lesson: Lesson | None = None


@dataclass(frozen=True)
class Route:
    hours: list[list[Activity]]

    def minutes(self, kind: str | None = None) -> float:
        return sum(one.minutes for hour in self.hours for one in hour if kind in (None, one.kind))


_SUMS = Activity("Explore: find a word sum that works and one that fails", site.ARITHMETIC.path, 15)
_SCALE = Activity("Explore: line words up between two opposites", site.AXIS.path, 10)
_SENTENCE = Activity("Explore: follow a sentence through a transformer", site.TRANSFORMER.path, 15)
_DOUBTS = Activity("Explore: pick a doubt, and see how it was tested", site.EVIDENCE.path, 15)

_Hour = tuple[str | Activity, ...]
"""A lesson is given by its name."""
ONE_HOUR: tuple[_Hour, ...] = (("tour", _SUMS, "chatbot", "hallucination"),)
FIVE_HOURS: tuple[_Hour, ...] = (
    ("tour", "meaning", _SUMS, _SCALE),
    ("nouns", "chatbot"),
    ("attention", "transformer"),
    (_SENTENCE, "context", _DOUBTS),
    ("search", "hallucination"),
)


def routes_through(entries: Iterable[LessonEntry]) -> tuple[Route, Route]:
    """The short route, and the long one, which has the worksheets too.

    A teacher's copy of a lesson brings its own title and minutes, or is left out if it is broken.
    """
    lessons = {entry.name: entry.lesson for entry in entries if entry.lesson}

    def activities(hour: _Hour, with_worksheets: bool) -> Iterable[Activity]:
        for planned in hour:
            if isinstance(planned, Activity):
                yield planned
            elif planned in lessons:
                yield from _of_a_lesson(planned, lessons[planned], with_worksheets)

    return (
        Route([list(activities(hour, False)) for hour in ONE_HOUR]),
        Route([list(activities(hour, True)) for hour in FIVE_HOURS]),
    )


def _of_a_lesson(name: str, lesson: Lesson, with_worksheet: bool) -> Iterable[Activity]:
    path, worksheet = (view.path.format(name=name) for view in (site.SCREEN, site.WORKSHEET))
    yield Activity(lesson.title, path, lesson.minutes, "lesson", lesson)
    if with_worksheet and lesson.task:
        yield Activity("Its worksheet", worksheet, WORKSHEET_MINUTES, "worksheet")
