"""The prose of a PDF."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator

from ..errors import InputError
from .documents import Document, TextFile, check_unpacked
from .passages import Passage

MAX_PAGES = 2000

_NUMBER = re.compile(r"\d+")


def pdf(file: TextFile) -> Document:
    from pypdf import PasswordType, PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it tells of every slip that it mends
    reader = PdfReader(io.BytesIO(file.data))
    if reader.is_encrypted and reader.decrypt("") == PasswordType.NOT_DECRYPTED:
        raise InputError(f"“{file.name}” is a PDF with a password. Save a copy without one.")
    if (count := len(reader.pages)) > MAX_PAGES:
        raise InputError(f"“{file.name}” has {count:,} pages, and the limit is {MAX_PAGES:,}.")
    unpacked = 0
    for page in reader.pages:
        content = page.get_contents()
        check_unpacked(
            unpacked := unpacked + (0 if content is None else len(content.get_data())), file
        )
    pages = [lines for it in reader.pages if (lines := it.extract_text().strip().splitlines())]
    if not pages:
        raise InputError(
            f"“{file.name}” is a PDF with no text in it: its pages are pictures, as a scan's are. "
            "Run text recognition (OCR) on it, or find a copy whose words can be selected."
        )
    notes = []
    if len(pages) < count:
        notes.append(f"Pages of “{file.name}” with no text: {count - len(pages):,} of {count:,}.")
    return file.unpacked("a PDF", _passages(pages), *notes)


def _passages(pages: list[list[str]]) -> Iterator[Passage]:
    """Running heads are the lines that, but for their numbers, begin or end many of the pages."""

    def edges(lines: list[str]) -> dict[int, str]:
        places = (at for at in (0, 1, len(lines) - 2, len(lines) - 1) if 0 <= at < len(lines))
        return {at: _NUMBER.sub("", lines[at]).strip() for at in places}

    at_edges = Counter(line for lines in pages for line in set(edges(lines).values()))
    inside = {line.strip() for lines in pages for line in lines[2:-2]} - {""}
    heads = {it for it, times in at_edges.items() if times > max(2, len(pages) / 4)} - inside
    for lines in pages:
        for at, line in enumerate(lines):
            is_head = edges(lines).get(at) in heads
            yield Passage(f"{line}\n", "running heads and page numbers" if is_head else "")
