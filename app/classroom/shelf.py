"""The lessons to hand: the shipped ones, and those in the home folder."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlencode

from ...model.errors import InputError, NotFoundError, WordlensError
from ...model.storage.library import EVERYDAY, SHIPPED_ONLY, Library
from ...model.storage.safe_names import listed
from ...model.storage.stamps import file_stamp
from ...model.text.documents import text_files
from .facts import Facts
from .lesson_file import Lesson, read_lesson

SHIPPED_FOLDER = Path(__file__).with_name("lessons")
SHIPPED_LESSONS = ("meaning", "nouns", "chatbot", "attention", "context")
"""In the order of the course."""


@dataclass(frozen=True)
class Shelved:
    name: str
    own: bool
    lesson: Lesson | None
    broken: str | None = None
    """What is wrong with its file, and on which line."""
    warnings: tuple[str, ...] = ()
    """Slips in its views, which do not stop it from opening."""


def lesson_files(library: Library) -> dict[str, Path]:
    """A teacher's file takes the place of the shipped lesson with the same name."""
    shipped = {name: SHIPPED_FOLDER / f"{name}.toml" for name in SHIPPED_LESSONS}
    own = listed(library.lessons, "*.toml")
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


def make_own_folder(library: Library) -> None:
    """So that it is there to save a lesson in. A home that cannot be written to still serves."""
    with suppress(OSError):
        library.lessons.mkdir(parents=True, exist_ok=True)


def _shelved(library: Library, file: Path) -> Shelved:
    written = file_stamp(file)
    if file.parent == SHIPPED_FOLDER:
        # It means the shipped space, even where a user's work has taken that name.
        return _read(SHIPPED_ONLY, file, library.name_of_shipped(EVERYDAY), written)
    # A teacher's lesson takes its figures from an experiment and labels that may change later.
    return _read(library, file, EVERYDAY, (written, library.data_stamp()))


@lru_cache(64)
def _read(library: Library, file: Path, everyday: str, stamp: object) -> Shelved:
    def facts_of(name: str) -> Facts:
        experiment = library.open(name)
        return Facts(experiment, library.labels(experiment))

    own = file.parent != SHIPPED_FOLDER
    try:
        text = text_files(file)[0].decoded().text
        text = text.replace(f"space={EVERYDAY}", urlencode({"space": everyday}))
        return Shelved(file.stem, own, read_lesson(text, facts_of))
    except WordlensError as error:
        return Shelved(file.stem, own, None, str(error))
