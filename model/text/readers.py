"""The one door for a user's text: tells its kind, and gives its prose."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import InputError, WordlensError
from . import markup, packed, pdf
from .documents import ADVICE, Document, TextFile, binary_kind, check_size, text_files

HEAD_CHARACTERS = 5000


@dataclass(frozen=True)
class _Markup:
    kind: str
    left_out: str
    read: Callable[[str], str]
    endings: tuple[str, ...]
    beginning: str
    """How its text begins, for one that is pasted or has another ending."""


_PACKED = {b"%PDF": pdf.pdf, b"PK\x03\x04": packed.zipped}
_MARKUPS = (
    _Markup(
        "subtitles",
        "cue times and tags",
        markup.subtitles,
        (),
        r"WEBVTT|\[Script Info\]|(\d+\s+)?[\d:]{7,9}[,.]\d+ *-->",
    ),
    _Markup(
        "Markdown",
        "marks, link addresses and fenced code",
        markup.markdown,
        (".md", ".markdown"),
        "(?!)",
    ),
    _Markup(
        "a web page",
        "tags, scripts, menus and footers",
        markup.web_page,
        (".html", ".htm", ".xhtml"),
        r"(?is)(?=<).*(<!doctype html|<html|</(p|div|h\d)>)",
    ),
)


def read_documents(*paths: str | Path, encoding: str | None = None) -> list[Document]:
    return read_files(text_files(*paths, encoding=encoding))


def read_files(files: Sequence[TextFile]) -> list[Document]:
    documents, characters = [], 0
    for file in files:
        documents.append(_read(file))
        check_size(characters := characters + len(documents[-1].text))
    return documents


def plain_document(file: TextFile) -> Document | None:
    """None if it needs a reader, which may take too long for a request to wait."""
    if file.data.startswith(tuple(_PACKED)):
        return None
    document = file.decoded()
    return None if _markup_of(document) else document


def _read(file: TextFile) -> Document:
    try:
        document = _by_its_kind(file)
    except WordlensError:
        raise
    except Exception as error:  # these libraries raise a dozen kinds of error for a damaged file
        kind = binary_kind(file.data) or "a file"
        raise InputError(
            f"“{file.name}” is {kind} that is cut short or damaged. {ADVICE}"
        ) from error
    if not document.text.strip():
        raise InputError(f"“{file.name}” was read as {document.kind}, and holds no prose. {ADVICE}")
    # A PDF's font can map a letter to half of a character, which could never be stored.
    return replace(document, text=document.text.encode(errors="replace").decode())


def _by_its_kind(file: TextFile) -> Document:
    for signature, unpack in _PACKED.items():
        if file.data.startswith(signature):
            return unpack(file)
    document = file.decoded()
    if (it := _markup_of(document)) is None:
        return document
    note = f"“{file.name}” was read as {it.kind}. Any {it.left_out} were left out."
    return replace(document, text=it.read(document.text), kind=it.kind, notes=(note,))


def _markup_of(document: Document) -> _Markup | None:
    name, head = document.name.lower(), document.text[:HEAD_CHARACTERS].lstrip()
    fitting = (it for it in _MARKUPS if name.endswith(it.endings) or re.match(it.beginning, head))
    return next(fitting, None)
