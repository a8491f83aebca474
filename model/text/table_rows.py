"""The rows of a table of texts, from CSV or TSV, JSON Lines, or a workbook."""

import csv
import datetime
import io
import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any
from zipfile import BadZipFile, ZipFile

from ..errors import InputError
from .documents import MAX_BYTES, Document, TextFile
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
_ONE_COLUMN = "\0"  # no decoded text has it
_EXCELS_HINT = re.compile(r'"?sep=.\W*\n')
_BETWEEN_RECORDS = re.compile(r"[\s,]*")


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


def is_json(document: Document) -> bool:
    is_named = document.name.lower().endswith((".json", ".jsonl", ".ndjson"))
    return is_named or re.match(r'\s*(\[\s*|\[?\s*\{\s*)"', document.text) is not None


def looks_like_a_table(document: Document) -> bool:
    """For a text whose name does not tell, such as one that was pasted from a spreadsheet."""
    lines = [line.strip(" \t") for line in _lines(document.text[:100_000])]
    separator = _separator(lines)
    first = next((cells for _, cells in _records(lines, separator) if any(cells)), [])
    return separator == "\t" or any(map(is_text_heading, first))


def delimited_rows(document: Document) -> TableRows:
    lines = _lines(document.text)
    usual_limit = csv.field_size_limit(MAX_BYTES)  # an over-long text must stay in its own row
    try:
        rows = _all_of(_records(lines, _separator(lines[: 10 * TOP_ROWS])), document.name)
    finally:
        csv.field_size_limit(usual_limit)
    return TableRows(_described(document, "a table"), rows)


def _lines(text: str) -> list[str]:
    """Python's csv module, on Windows, often ends a line with two carriage returns."""
    lines = io.StringIO(text.replace("\r\r\n", "\n"), newline=None).readlines()
    return ["\n", *lines[1:]] if lines and _EXCELS_HINT.fullmatch(lines[0]) else lines


def _separator(lines: list[str]) -> str:
    """The mark that cuts the most rows into the same number of cells, if any does."""

    def regularity(mark: str) -> int:
        records = (cells for _, cells in _records(lines, mark) if "".join(cells).strip())
        rows = list(islice(records, TOP_ROWS))
        cut = [cells for cells in rows if len(cells) > 1]
        is_headed = any(is_text_heading(cell) for cells in cut[:10] for cell in cells)
        if 2 * len(cut) <= len(rows):
            return 0
        # In prose a space follows the mark, and what comes after that seldom repeats.
        is_tight = sum(bool(re.search(rf"\{mark}(?! )", line)) for line in lines) >= len(cut) / 2
        repeats = any(2 * len({cells[end].strip() for cells in cut}) <= len(cut) for end in (0, -1))
        is_table = is_headed or is_tight or (repeats and len({*map(len, cut)}) == 1)
        return max(Counter(map(len, cut)).values()) + is_headed * len(rows) if is_table else 0

    scores = {_ONE_COLUMN: 0} | {mark: regularity(mark) for mark in "\t;,|"}
    return max(scores, key=scores.__getitem__)


def _records(lines: Sequence[str], separator: str) -> Iterator[NumberedRow]:
    done = 0
    while done < len(lines):
        quoted = '"' in lines[done] and _quoted_record(lines, done, separator)
        cells, used = quoted or (lines[done].rstrip("\n").split(separator), 1)
        yield done + 1, cells
        done += used


def _quoted_record(
    lines: Sequence[str], start: int, separator: str
) -> tuple[list[str], int] | None:
    """Its cells and how many lines it takes. None if its quotation marks are part of a text."""
    for escape in (None, "\\"):  # R writes \" where spreadsheets write ""
        following = (lines[at] for at in range(start, len(lines)))
        reader = csv.reader(
            following, delimiter=separator, escapechar=escape, skipinitialspace=True, strict=True
        )
        with suppress(csv.Error):
            cells = next(reader)
            # Programs often write tabs with no quoting, and two stray marks would join many rows.
            tabs = {line.count("\t") for line in lines[start : start + reader.line_num]}
            is_joined = (
                separator == "\t" and reader.line_num > 1 and len(tabs) == 1 and 0 not in tabs
            )
            return None if is_joined else (cells, reader.line_num)
    return None


def json_rows(document: Document) -> TableRows:
    """A record on each line, or one list of records. A record may also be a bare text."""
    records = [
        (at, _flat(record)) for at, record in _all_of(_json_records(document), document.name)
    ]
    headings = list(dict.fromkeys(name for _, record in records for name in record))[:TOP_ROWS]
    rows = [(at, [record.get(name, "") for name in headings]) for at, record in records]
    return TableRows(_described(document, "JSON"), rows, "record", headings)


def _json_records(document: Document) -> Iterator[tuple[int, Any]]:
    text, decoder, done, count = document.text, json.JSONDecoder(strict=False), 0, 0
    while (gap := _BETWEEN_RECORDS.match(text, done)) and gap.end() < len(text):
        try:
            found, done = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", text.count("\n", 0, gap.end()) + 1)
            raise InputError(f"Line {line:,} of “{document.name}” is not valid JSON.") from error
        for record in found if isinstance(found, list) else [found]:
            yield (count := count + 1), record


def _flat(record: object) -> dict[str, str]:
    """The fields of an object inside it get names such as meta.topic."""
    flat: dict[str, str] = {}
    for name, value in (record if isinstance(record, dict) else {"text": record}).items():
        if isinstance(value, dict):
            flat |= {f"{name}.{inner}": _as_shown(part) for inner, part in value.items()}
        else:
            flat[name] = _as_shown(value)
    return flat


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
    grid = [[_as_shown(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    with suppress(MergedCellsNotSupported):
        # A label that is merged down a column belongs to each of its rows.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            for row in grid[top + 1 : bottom + 1]:
                row[left : left + 1] = grid[top][left : left + 1]
    others = ", ".join(f"“{other.name}”" for other in filled if other is not sheet)
    notes = [f"Only the longest sheet, “{sheet.name}”, was read, and not {others}."] * bool(others)
    described = Document(file.name, "", encoding="", kind="a workbook", notes=tuple(notes))
    return TableRows(described, list(enumerate(grid, 1)), "row")


def _as_shown(cell: object) -> str:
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


def _all_of(records: Iterator[tuple[int, Any]], file: str) -> list[tuple[int, Any]]:
    rows = list(islice(records, MOST_ROWS + 1))
    check_count(len(rows) if rows[MOST_ROWS:] else 0, f"“{file}”")
    return rows


def _described(document: Document, kind: str) -> Document:
    notes = tuple(document.doubts_about_letters())
    return Document(document.name, "", document.encoding, document.is_encoding_named, kind, notes)
