"""The lessons to hand: the shipped ones, and those in the home folder."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ...model.errors import InputError, NotFoundError, WordlensError
from ...model.storage.library import Library
from ...model.storage.safe_names import listed
from ...model.text.documents import text_files
from .facts import Facts
from .lesson_file import Lesson, read_lesson

SHIPPED_FOLDER = Path(__file__).with_name("lessons")
SHIPPED_LESSONS = ("nouns", "attention", "context")


@dataclass(frozen=True)
class Shelved:
    name: str
    own: bool
    lesson: Lesson | None
    broken: str | None = None
    """What is wrong with its file, and on which line."""
    warnings: tuple[str, ...] = ()
    """Slips that do not stop it from opening."""


def lesson_files(library: Library) -> dict[str, Path]:
    """A teacher's file takes the place of the shipped lesson with the same name."""
    shipped = {name: SHIPPED_FOLDER / f"{name}.toml" for name in SHIPPED_LESSONS}
    own = listed(library.home / "lessons", "*.toml")
    return shipped | {file.stem: file for file in own if file.is_file()}


def lesson_file(library: Library, name: str) -> Path:
    files = lesson_files(library)
    if name not in files:
        raise NotFoundError(f"There is no lesson “{name[:80]}”.", list(files))
    return files[name]


def shelf(library: Library) -> list[Shelved]:
    return [_shelved(library, file) for file in lesson_files(library).values()]


def open_lesson(library: Library, name: str) -> Lesson:
    shelved = _shelved(library, lesson_file(library, name))
    if shelved.lesson is None:
        raise InputError(f"The lesson file {name}.toml is broken. {shelved.broken}")
    return shelved.lesson


def _shelved(library: Library, file: Path) -> Shelved:
    own = file.parent != SHIPPED_FOLDER
    # A teacher's lesson may name an experiment that is trained, or trained again, later.
    experiments = tuple((it.name, it.created) for it in library.entries()) if own else ()
    return _read(library, file, own, (file.stat().st_mtime_ns, experiments))


@lru_cache(64)
def _read(library: Library, file: Path, own: bool, stamp: object) -> Shelved:
    def facts_of(name: str) -> Facts:
        experiment = library.open(name)
        return Facts(experiment, library.labels(experiment))

    try:
        lesson = read_lesson(text_files(file)[0].decoded().text, facts_of)
    except WordlensError as error:
        return Shelved(file.stem, own, None, str(error))
    return Shelved(file.stem, own, lesson, warnings=tuple(lesson.warnings))
