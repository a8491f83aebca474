"""Users' files: from bytes to text, or a message that says why not."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from ..errors import InputError
from .encodings import decoded_text, encoding_title
from .passages import LeftOut, Passage, sift

MAX_BYTES = 50_000_000
MIN_WORDS = 5000
PLAIN_TEXT = "plain text"
ADVICE = "Save it as plain text (UTF-8) and try again."

_NOT_PLAIN_TEXT = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a Word, Excel, EPUB or zip file",
    b"\xd0\xcf\x11\xe0": "an older Word or Excel file, or one with a password",
    b"{\\rtf": "a rich text (RTF) file",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
}


@dataclass(frozen=True)
class Document:
    name: str
    text: str = field(repr=False)
    encoding: str = "utf-8"
    """Blank for a PDF, a Word file or an EPUB, which has no single encoding."""
    is_encoding_named: bool = False
    kind: str = PLAIN_TEXT
    notes: tuple[str, ...] = ()
    """Notes from the code that read it, such as how many pages had no text."""
    keep_all: bool = False
    """Whether a person has asked to keep what does not look like prose."""
    left_out: tuple[LeftOut, ...] = ()

    def holding(self, passages: Iterable[Passage]) -> Self:
        """A copy whose text is the prose among these passages."""
        text, left_out = sift(passages, self.name, self.keep_all)
        return replace(self, text=text, left_out=(*self.left_out, *left_out))

    @property
    def is_guessed(self) -> bool:
        return not self.is_encoding_named and self.encoding[:3] not in ("utf", "")

    def doubts_about_letters(self) -> list[str]:
        doubts = []
        if self.is_guessed:
            doubts.append(
                f"“{self.name}” was read as {encoding_title(self.encoding)}. That is a guess, "
                "because it is not valid UTF-8. If its letters look wrong, say which encoding it "
                "uses."
            )
        if unread := self.text.count("\ufffd"):
            doubts.append(
                f"Characters that could not be read were left out: {unread:,} in “{self.name}”."
            )
        return doubts


@dataclass(frozen=True)
class TextFile:
    """A file's bytes, before they are decoded."""

    name: str
    data: bytes = field(repr=False)
    encoding: str | None = None
    """None unless the user has named one."""
    keep_all: bool = False

    def decoded(self) -> Document:
        return replace(decode(self.data, self.name, self.encoding), keep_all=self.keep_all)

    def unpacked(self, kind: str, passages: Iterable[Passage], *notes: str) -> Document:
        empty = Document(self.name, "", encoding="", kind=kind, notes=notes, keep_all=self.keep_all)
        return empty.holding(passages)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"That is {math.ceil(size / 1e5) / 10:,} MB of text, "
            f"and the limit is {MAX_BYTES // 10**6} MB."
        )


def check_word_count(words: int) -> None:
    if words < MIN_WORDS:
        raise InputError(
            f"This text has {words:,} words. Training needs at least {MIN_WORDS:,}, "
            "and the types of word show clearly from about 100,000 words, which is one long novel."
        )


@contextmanager
def doubting_letters(*documents: Document) -> Iterator[None]:
    """A wrong guess at the encoding may be the true cause of a refusal, so it is told too."""
    try:
        yield
    except InputError as error:
        doubts = (doubt for document in documents for doubt in document.doubts_about_letters())
        raise InputError(" ".join([str(error), *doubts])) from error


def binary_kind(data: bytes) -> str | None:
    return next((kind for start, kind in _NOT_PLAIN_TEXT.items() if data.startswith(start)), None)


def decode(data: bytes, name: str, encoding: str | None = None) -> Document:
    """Decodes with the named encoding, or else with the one that chardet guesses."""
    check_size(len(data))
    if kind := binary_kind(data):
        raise InputError(f"“{name}” is {kind}. {ADVICE}")
    text, used = decoded_text(data, name, encoding)
    if not text.strip():
        raise InputError(f"“{name}” is empty. {ADVICE}")
    if text.count("\x00") > len(text) / 20:
        raise InputError(f"“{name}” holds binary data, not text. {ADVICE}")
    return Document(name, text.replace("\x00", ""), used, is_encoding_named=bool(encoding))


def text_files(
    *paths: str | Path, encoding: str | None = None, keep_all: bool = False
) -> list[TextFile]:
    files = [user_path(path) for path in paths]
    try:
        check_size(sum(file.stat().st_size for file in files))
        return [TextFile(file_name(file), _content(file), encoding, keep_all) for file in files]
    except OSError as error:
        raise InputError(f"“{error.filename}” cannot be read: {error.strerror}.") from error


def user_path(path: str | Path) -> Path:
    """In a notebook, no shell has expanded a `~`."""
    # Path.expanduser raises on a name such as ~draft.txt.
    return Path(os.path.expanduser(path))  # noqa: PTH111


def file_name(path: Path) -> str:
    """A name need not be valid text, and one that is not could never be stored or printed."""
    return os.fsencode(path.name).decode(errors="replace")


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)  # a pipe does not know its size
    if len(data) > MAX_BYTES:
        raise InputError(f"“{file_name(path)}” is over the limit of {MAX_BYTES // 10**6} MB.")
    return data
