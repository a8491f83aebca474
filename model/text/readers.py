"""Reads a user's text file: works out what kind it is, and returns its prose."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError, WordlensError
from . import packed, pdf
from .documents import ADVICE, Document, TextFile, binary_kind, check_size, text_files
from .markdown import markdown
from .passages import Passage
from .subtitles import subtitles
from .web_pages import web_page

HEAD_CHARACTERS = 5000

MarkupReader = Callable[[str], Iterable[Passage]]

_PACKED = {b"%PDF": pdf.pdf, b"PK\x03\x04": packed.zipped}
# How each kind of text begins, for one that is pasted or whose name has another ending.
_SUBTITLES = re.compile(r"WEBVTT|\[Script Info\]|(\d+\s+)?[\d:]{7,9}[,.]\d+ *-->")
_WEB_PAGE = re.compile(r"(?is)(?=<[a-z!?]).*(<!doctype html|<html|</(p|div|h\d)>)")


def read_documents(
    *paths: str | Path, encoding: str | None = None, keep_all: bool = False
) -> list[Document]:
    """With `keep_all`, menus, running heads and the like are kept as if they were prose."""
    return read_files(text_files(*paths, encoding=encoding, keep_all=keep_all))


def read_files(files: Sequence[TextFile]) -> list[Document]:
    documents, characters = [], 0
    for file in files:
        documents.append(_read(file))
        check_size(characters := characters + len(documents[-1].text))
    return documents


def plain_document(file: TextFile) -> Document | None:
    """None if it needs a reader, which may take too long for a request to wait."""
    if _unpacker(file):
        return None
    document = file.decoded()
    return None if _markup_of(document) else document


def _read(file: TextFile) -> Document:
    try:
        document = _read_by_kind(file)
    except WordlensError:
        raise
    except Exception as error:  # these libraries raise a dozen kinds of error for a damaged file
        kind = binary_kind(file.data) or "a file"
        raise InputError(
            f"“{file.name}” is {kind} that is cut short or damaged. {ADVICE}"
        ) from error
    if not (document.text.strip() or document.left_out):
        raise InputError(f"“{file.name}” was read as {document.kind}, and holds no prose. {ADVICE}")
    return document


def _read_by_kind(file: TextFile) -> Document:
    if unpack := _unpacker(file):
        return unpack(file)
    document = file.decoded()
    if (markup := _markup_of(document)) is None:
        return document
    kind, read = markup
    return replace(document, kind=kind).holding(read(document.text))


def _unpacker(file: TextFile) -> Callable[[TextFile], Document] | None:
    return _PACKED.get(file.data[:1000].lstrip()[:4])


def _markup_of(document: Document) -> tuple[str, MarkupReader] | None:
    name, head = document.name.lower(), document.text[:HEAD_CHARACTERS].lstrip()
    if _SUBTITLES.match(head):
        return "subtitles", subtitles
    if name.endswith((".md", ".markdown")):
        return "Markdown", markdown
    if name.endswith((".html", ".htm", ".xhtml")) or _WEB_PAGE.match(head):
        return "a web page", web_page
    return None
