"""Finds and opens lessons: the shipped ones, and those in the home folder."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlencode

from ...model.errors import InputError, NotFoundError, WordlensError
from ...model.storage.library import EVERYDAY, SHIPPED_ONLY, Library
from ...model.storage.safe_names import listed
from ...model.storage.stamps import file_stamp
from ...model.text.documents import text_files
from .lesson_file import Lesson, read_lesson
from .unshared import unshared_in_lesson

SHIPPED_FOLDER = Path(__file__).with_name("lessons")
SHIPPED_LESSONS = (
    "tour",
    "meaning",
    "nouns",
    "chatbot",
    "attention",
    "transformer",
    "context",
    "search",
    "hallucination",
)
"""In the order of the course."""

_LESSON_FILE = re.compile(r"(.+)\.toml(\.txt)*", re.IGNORECASE)
"""Notepad and TextEdit add .txt to a name, and then hide it."""
_LEFT_BY_A_PROGRAM = re.compile(r"[~#].*|.*(~|\.bak)|thumbs\.db|desktop\.ini", re.IGNORECASE)


@dataclass(frozen=True)
class LessonEntry:
    name: str
    file: str
    own: bool
    lesson: Lesson | None
    broken: str | None = None
    """What is wrong with its file, and on which line."""
    warnings: tuple[str, ...] = ()
    """Mistakes in its views, which do not stop it from opening."""

    def opened(self) -> Lesson:
        if self.lesson is None:
            raise InputError(f"The lesson file {self.file} is broken. {self.broken}")
        return self.lesson


def lesson_files(library: Library) -> dict[str, Path]:
    """A teacher's file takes the place of the shipped lesson with the same name."""
    shipped = {name: SHIPPED_FOLDER / f"{name}.toml" for name in SHIPPED_LESSONS}
    own: dict[str, Path] = {}
    for file in listed(library.lessons, "*"):
        name = _lesson_name(file)
        if name and file.is_file() and (name not in own or file.suffix == ".toml"):
            own[name] = file
    return shipped | {name: file for name, file in own.items() if _is_visible(library, file)}


def passed_over(library: Library) -> list[str]:
    """A sentence on each thing in the lessons folder that is not read as a lesson."""
    files, sentences = lesson_files(library), []
    for file in listed(library.lessons, "*"):
        if file in files.values() or _LEFT_BY_A_PROGRAM.fullmatch(file.name):
            continue
        if not file.is_file():
            reason = "Each lesson is a file directly in the lessons folder."
        elif name := _lesson_name(file):
            reason = f"“{files[name].name}” is read in its place, so rename or remove one of them."
        else:
            reason = "To make it one, save it as plain text with a name that ends in .toml."
        sentences.append(f"“{file.name}” is not read as a lesson. {reason}")
    return sentences


def lesson_file(library: Library, name: str) -> Path:
    files = lesson_files(library)
    if name not in files:
        raise NotFoundError(f"There is no lesson “{name[:80]}”.", list(files))
    return files[name]


def lesson_entries(library: Library) -> list[LessonEntry]:
    return [_entry(library, file) for file in lesson_files(library).values()]


def open_lesson(library: Library, name: str) -> Lesson:
    return _entry(library, lesson_file(library, name)).opened()


def _is_visible(library: Library, file: Path) -> bool:
    """Visitors see a lesson once all that it uses is shared. A broken file stays hidden."""
    if library is library.whole:
        return True
    lesson = _entry(library, file).lesson
    return lesson is not None and not unshared_in_lesson(library, lesson)


def _lesson_name(file: Path) -> str:
    """Blank for a file that is not named as a lesson."""
    named = _LESSON_FILE.fullmatch(file.name)
    return named[1] if named else ""


def _entry(library: Library, file: Path) -> LessonEntry:
    written = file_stamp(file)
    if file.parent == SHIPPED_FOLDER:
        # A shipped lesson means the shipped `everyday`, even if a user's work has taken that name.
        return _read(SHIPPED_ONLY, file, library.name_of_shipped(EVERYDAY), written)
    # A teacher's lesson takes its figures from an experiment and labels that may change later.
    return _read(library.whole, file, EVERYDAY, (written, library.data_stamp()))


@lru_cache(64)
def _read(library: Library, file: Path, everyday: str, stamp: object) -> LessonEntry:
    own = file.parent != SHIPPED_FOLDER
    try:
        text = text_files(file)[0].decoded().text
        text = text.replace(f"space={EVERYDAY}", urlencode({"space": everyday}))
        return LessonEntry(_lesson_name(file), file.name, own, read_lesson(text, library))
    except WordlensError as error:
        return LessonEntry(_lesson_name(file), file.name, own, None, str(error))
