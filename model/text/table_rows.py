"""The rows of a table of texts, whatever kind of file they come from, and those of a workbook."""

import datetime
import io
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any
from zipfile import BadZipFile, ZipFile

from ..errors import InputError
from .documents import Document, TextFile
from .label_rows import NumberedRow
from .packed import check_unpacked_size
from .text_lists import MAX_TEXTS, check_count

TEXT_HEADINGS = frozenset(
    "text sentence question query utterance passage message comment review content body tweet "  # noqa: SIM905
    "answer response feedback description document prompt abstract".split()
)
TOP_ROWS = 200
MOST_ROWS = 4 * MAX_TEXTS
"""With room for blank and repeated ones."""

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


@dataclass(frozen=True)
class TableRows:
    file: Document
    """How the file was read. It holds no text."""
    rows: list[NumberedRow] = field(repr=False)
    place: str = "line"
    """What the rows' numbers count."""
    headings: list[str] | None = None
    """None unless the kind of file says what they are."""


def is_text_heading(cell: str) -> bool:
    return cell.strip().lower().removesuffix("s") in TEXT_HEADINGS


def is_workbook(file: TextFile) -> bool:
    if file.data.startswith(b"PK\x03\x04"):
        with suppress(BadZipFile), ZipFile(io.BytesIO(file.data)) as archive:
            check_unpacked_size(archive, file.name)
            if "xl/workbook.xml" in archive.namelist():
                return True
    return file.name.lower().endswith(_WORKBOOKS) and file.data.startswith((b"PK", b"\xd0\xcf"))


def workbook_rows(file: TextFile) -> TableRows:
    """Of the visible sheet that has the most rows."""
    from python_calamine import (
        CalamineError,
        CalamineWorkbook,
        MergedCellsNotSupported,
        SheetVisibleEnum,
    )

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        visible = (
            about for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible
        )
        sheets = [book.get_sheet_by_name(about.name, load_merged_cells=True) for about in visible]
    except CalamineError as error:
        raise InputError(
            f"“{file.name}” cannot be read as a workbook ({error}). Save the table as CSV (UTF-8)."
        ) from error
    if not (filled := [sheet for sheet in sheets if sheet.height]):
        raise InputError(f"“{file.name}” is empty.")
    sheet = max(filled, key=lambda sheet: sheet.height)
    check_count(sheet.height * MAX_TEXTS // MOST_ROWS, f"“{file.name}”")
    grid = [[as_shown(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    with suppress(MergedCellsNotSupported):
        # A label that is merged down a column belongs to each of its rows.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            for row in grid[top + 1 : bottom + 1]:
                row[left : left + 1] = grid[top][left : left + 1]
    others = ", ".join(f"“{other.name}”" for other in filled if other is not sheet)
    notes = [f"Only the longest sheet, “{sheet.name}”, was read, and not {others}."] * bool(others)
    described = Document(file.name, "", encoding="", kind="a workbook", notes=tuple(notes))
    return TableRows(described, list(enumerate(grid, 1)), "row")


def as_shown(cell: object) -> str:
    match cell:
        case None:
            return ""
        case float() if math.isnan(cell):
            return ""
        case float() if cell.is_integer():
            return str(int(cell))
        case list():
            return ", ".join(str(part) for part in cell)
        case datetime.datetime():
            return cell.isoformat(" ", "seconds")
    return str(cell)


def all_of(records: Iterator[tuple[int, Any]], file: str) -> list[tuple[int, Any]]:
    rows = list(islice(records, MOST_ROWS + 1))
    check_count(len(rows) if rows[MOST_ROWS:] else 0, f"“{file}”")
    return rows


def described(document: Document, kind: str) -> Document:
    notes = tuple(document.doubts_about_letters())
    return Document(document.name, "", document.encoding, document.is_encoding_named, kind, notes)
