"""The prose of a PDF, or the reason why its words cannot be trusted."""

import json
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import regex

from ..errors import InputError
from .documents import Document, TextFile, check_size
from .passages import Passage, marking
from .running_heads import PrintedLine, running_heads

MAX_PAGES, MAX_MEMORY, MAX_SECONDS = 2000, 1_000_000_000, 600
MAX_UNREADABLE = 0.2

_SAVE_OTHERWISE = (
    "Save the original as Word (.docx), EPUB, a web page or plain text, "
    "or run text recognition (OCR) on the PDF and save that as plain text."
)
_BAD_FONT = "text in a font with no usable Unicode map"
_WORD = regex.compile(r"[\p{L}\p{M}\u200c\u200d\ufffd]+")
_NO_CHARACTER = regex.compile(r"[\p{Co}\p{Cs}\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SYMBOL = regex.compile(r"[^\w\s.,-]")
# Five accented letters in a row are Russian or Greek in a font that claims to be Western.
_GARBLED = regex.compile(r"\ufffd|[À-ÿ]{5}")
_HEBREW_POINT = regex.compile(r"(?V1)[\p{Hebrew}&&\p{M}]|[\ufb1d-\ufb4f]")
# The other scripts join or reorder their letters in print, and come out of a PDF in pieces.
_OTHER_SCRIPT = regex.compile(
    r"[^\p{Latin}\p{Greek}\p{Cyrillic}\p{Armenian}\p{Georgian}\p{Ethiopic}\p{Hebrew}\p{Hangul}"
    r"\p{Han}\p{Hiragana}\p{Katakana}\p{Common}\p{Inherited}]"
)


def pdf(file: TextFile) -> Document:
    pages = _pages(file)
    text = "\n".join(line.text for page in pages for line in page)
    if not text:
        raise InputError(
            f"“{file.name}” is a PDF with no text in it: its pages are pictures, as a scan's are. "
            "Run text recognition (OCR) on it, or find a copy whose words can be selected."
        )
    check_size(len(text))
    if fault := _main_fault(text):
        raise InputError(
            f"“{file.name}” has a lot of {fault}, which cannot be read reliably from a PDF. "
            + _SAVE_OTHERWISE
        )
    note = f"Some pages of “{file.name}” have no text: {pages.count([]):,} of {len(pages):,}."
    return file.unpacked("a PDF", _passages(pages), *([note] if [] in pages else []))


def _pages(file: TextFile) -> list[list[PrintedLine]]:
    program = Path(__file__).with_name("pdf_lines.py")
    command = [sys.executable, "-P", str(program), *map(str, (MAX_PAGES, MAX_MEMORY, MAX_SECONDS))]
    done = subprocess.run(command, input=file.data, capture_output=True, check=True)
    match json.loads(done.stdout):
        case {"refused": "password"}:
            raise InputError(f"“{file.name}” is a PDF with a password. Save a copy without one.")
        case {"refused": "pages", "count": count}:
            raise InputError(f"“{file.name}” has {count:,} pages, and the limit is {MAX_PAGES:,}.")
        case {"refused": "limit"}:
            raise InputError(
                f"“{file.name}” unpacks to more than can be read in {MAX_MEMORY // 10**6:,} MB "
                f"of memory and {MAX_SECONDS // 60} minutes. {_SAVE_OTHERWISE}"
            )
        case pages:
            return [
                [PrintedLine(_NO_CHARACTER.sub("\ufffd", text), *place) for text, *place in page]
                for page in pages
            ]


def _fault(word: str) -> str:
    """What sort of unreadable text this word is, or blank if it can be trusted."""
    if word.isascii():
        return ""
    if _GARBLED.search(word):
        return _BAD_FONT
    if _HEBREW_POINT.search(word):
        return "Hebrew script with vowel points"
    if letter := _OTHER_SCRIPT.search(word):
        return f"{unicodedata.name(letter[0], 'unknown').split()[0].title()} script"
    return ""


def _main_fault(text: str) -> str:
    """Blank if few enough words have a fault that they can simply be left out."""
    letters = Counter[str]()
    for word in _WORD.finditer(text):
        letters[_fault(word[0])] += len(word[0])
    total = letters.total()
    if total - letters.pop("", 0) > MAX_UNREADABLE * total:
        return letters.most_common(1)[0][0]
    return _BAD_FONT if len(_SYMBOL.findall(text)) > len(text) / 3 else ""


def _passages(pages: list[list[PrintedLine]]) -> Iterator[Passage]:
    heads = running_heads(pages)
    for number, page in enumerate(pages):
        for line in page:
            if what := heads.get((number, line)):
                yield Passage(f"{line.text}\n", what)
            else:
                faults = ((word.span(), _fault(word[0])) for word in _WORD.finditer(line.text))
                spans = ((span, f"unreadable {fault}") for span, fault in faults if fault)
                yield from marking(f"{line.text}\n", spans)
