"""Users' files: from bytes to text, or a message that says why not."""

import math
import os
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from ..errors import InputError

MAX_BYTES = 50_000_000
MIN_WORDS = 5000

_NOT_PLAIN_TEXT = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a Word, Excel, EPUB or zip file",
    b"\xd0\xcf\x11\xe0": "an older Word or Excel file",
    b"{\\rtf": "a rich text (RTF) file",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
}


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    encoding: str = "utf-8"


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
            "and word classes show clearly from about 100,000: one long novel."
        )


def decode(data: bytes, name: str) -> Document:
    """Read UTF-8, UTF-16 with its byte-order mark, or Windows-1252."""
    check_size(len(data))
    advice = "Save it as plain text (UTF-8) and try again."
    for signature, kind in _NOT_PLAIN_TEXT.items():
        if data.startswith(signature):
            raise InputError(f"“{name}” is {kind}. {advice}")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if not text.strip():
        raise InputError(f"“{name}” is empty. {advice}")
    if "\x00" in text:
        raise InputError(f"“{name}” holds binary data, not text. {advice}")
    return Document(name, text, decoded.original_encoding or "utf-8")


def read_documents(*paths: str | Path) -> list[Document]:
    files = [Path(path) for path in paths]
    try:
        check_size(sum(file.stat().st_size for file in files))
        return [_read_document(file) for file in files]
    except OSError as error:
        raise InputError(f"“{error.filename}” cannot be read: {error.strerror}.") from error


def _read_document(path: Path) -> Document:
    # A name need not be valid text, and one that is not could never be stored or printed.
    name = os.fsencode(path.name).decode(errors="replace")
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)  # a pipe does not know its size
    if len(data) > MAX_BYTES:
        raise InputError(f"“{name}” is over the limit of {MAX_BYTES // 10**6} MB.")
    return decode(data, name)
