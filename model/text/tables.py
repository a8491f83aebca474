"""Finds the heading of a table of texts, and the column that holds the texts."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import mean, mode

from ..errors import InputError, blaming
from .documents import Document, TextFile
from .keywords import keywords_of
from .label_rows import NumberedRow
from .passages import many, shortened
from .table_rows import (
    TOP_ROWS,
    TableRows,
    delimited_rows,
    is_json,
    is_text_heading,
    is_workbook,
    json_rows,
    workbook_rows,
)
from .text_lists import Texts, one_line, usable_texts

MOST_TITLE_ROWS, MAX_HEADING = 20, 120
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")


@dataclass(frozen=True)
class Table:
    file: Document
    columns: dict[str, Sequence[str]] = field(repr=False)
    """By heading. One without a heading is called “column 2” or the like."""
    column: str
    """The one that has the texts."""
    places: Sequence[int] = field(repr=False)
    place: str
    notes: tuple[str, ...] = ()

    def texts(self, faults: Mapping[int, str] = {}) -> Texts:
        others = {name: cells for name, cells in self.columns.items() if name != self.column}
        source, notes = f"the file “{self.file.name}”", (*self.file.notes, *self.notes)
        cells = self.columns[self.column]
        return usable_texts(source, cells, others, self.places, self.place, notes, faults)


def read_table(file: TextFile, column: str | None = None) -> Table:
    """`column` is the heading or the number of the one with the texts. By default it is guessed."""
    if is_workbook(file):
        return table_of(workbook_rows(file), column)
    document = file.decoded()
    return table_of((json_rows if is_json(document) else delimited_rows)(document), column)


def table_of(read: TableRows, column: str | None) -> Table:
    rows, headings, notes = _trimmed(read.rows, read.file.name), read.headings, []
    if headings is None:
        (top, names), *others = rows[:TOP_ROWS]
        if others and all(
            len(cells) == len(names) + 1 and cells[0].isdecimal() for _, cells in others
        ):
            rows[0] = top, ["", *names]  # R has no heading over its row numbers
        first, is_heading = _start(rows, column)
        if first:
            notes.append(f"What stands above {read.place} {rows[first][0]} was read as a title.")
        headings = rows[first][1] if is_heading else None
        # A long export may repeat its heading on each page.
        rows = [row for row in rows[first:] if row[1] != headings]
    widths = [len(cells) for _, cells in rows[:TOP_ROWS] if any(cells)] or [0]
    names = _names(headings or [""] * (mode(widths) or 1))
    notes += _checked_widths(rows, len(names), read)
    columns = {name: _cells(rows, at, len(rows)) for at, name in enumerate(names)}
    places = [place for place, _ in rows]
    return Table(
        read.file, {**columns}, text_column(columns, column), places, read.place, (*notes,)
    )


def _trimmed(rows: list[NumberedRow], file: str) -> list[NumberedRow]:
    """Without the blank rows at either end. Those in between keep their places."""
    filled = [at for at, (_, cells) in enumerate(rows) if "".join(cells).strip()]
    if not filled:
        raise InputError(f"“{file}” is empty.")
    return rows[filled[0] : filled[-1] + 1]


def _cells(rows: list[NumberedRow], at: int, count: int = TOP_ROWS) -> list[str]:
    return [cells[at].strip() if at < len(cells) else "" for _, cells in rows[:count]]


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def _start(rows: list[NumberedRow], column: str | None) -> tuple[int, bool]:
    """The place of the first row under any title, and whether that row is a heading."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows[:TOP_ROWS]]
    usual = mode(reversed([count for count in filled if count]))
    # pandas leaves the first heading blank.
    full = [
        at
        for at, (_, cells) in enumerate(rows[:TOP_ROWS])
        if filled[at] and filled[at] + (not cells[0].strip()) >= usual
    ]
    wanted = None if column is None or column.isdecimal() else one_line(column).casefold()
    for at, (_, cells) in enumerate(rows[:MOST_TITLE_ROWS]):
        is_named = any(one_line(cell).casefold() == wanted for cell in cells)
        is_near_the_top = at <= full[0] or (usual <= 2 and at < 5)
        if is_near_the_top and (is_named or (at in full and any(map(is_text_heading, cells)))):
            below = [row for row in rows[at + 1 : TOP_ROWS] if row[1] != cells]
            if not _fits_among(cells, below):
                return at, True
    first = full[0]
    cells = rows[first][1]
    below = [row for row in rows[first + 1 : TOP_ROWS] if row[1] != cells]
    if _fits_among(cells, below) or not _differs_from(cells, below):
        # Without a heading, a row that lacks its label is a text, and no title.
        return 0, False
    return first, True


def _fits_among(cells: list[str], below: list[NumberedRow]) -> bool:
    """Whether the row has a label that comes again, or a number over other numbers."""
    if [cell.strip() for cell in cells if cell] == [*map(str, range(sum(map(bool, cells))))]:
        return False  # pandas numbers the columns that have no names
    return any(
        cell in _cells(below, at) or (_is_number(cell) and any(map(_is_number, _cells(below, at))))
        for at, cell in enumerate(map(str.strip, cells))
        if cell
    )


def _differs_from(cells: list[str], below: list[NumberedRow]) -> bool:
    """Whether it has a word over numbers, a lone label, or a short name over long texts."""
    for at, cell in enumerate(cells):
        if cell.strip() and (others := list(filter(None, _cells(below, at)))):
            is_short = len(keywords_of(cell)) <= 2 and cell.strip()[-1] not in ".?!"
            is_over_texts = _wordiness(others) >= 4
            is_over_labels = 4 * len(set(others)) <= len(others) or all(map(_is_number, others))
            if is_short if is_over_texts else is_over_labels:
                return True
    return False


def _names(headings: Sequence[str]) -> list[str]:
    seen, names = Counter[str](), []
    for number, heading in enumerate(headings, 1):
        name = shortened(one_line(heading), MAX_HEADING) or f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} (column {number})")
    return names


def _checked_widths(rows: list[NumberedRow], width: int, read: TableRows) -> list[str]:
    """A cell too many would put part of a text among its labels."""
    for place, cells in rows:
        if "".join(cells[width:]).strip():
            raise InputError(
                f"Line {place:,} of “{read.file.name}” has {len(cells):,} cells, but the table has "
                f"{many(width, 'column')}. If a text holds the mark that separates the cells, "
                "put it in quotation marks, or save the table again from a spreadsheet."
            )
    if short := [place for place, cells in rows if len(cells) < width and any(cells)]:
        return [
            "Some lines have too few cells, so their last columns were left blank: "
            f"{len(short):,}, from line {short[0]:,}."
        ]
    return []


def _wordiness(cells: Sequence[str]) -> float:
    """The mean number of words in a cell, where a repeated cell counts once and numbers do not."""
    different = set(cells[:TOP_ROWS])
    words = sum(word[0].isalpha() for cell in different for word in keywords_of(cell[:1000]))
    return words / max(len(cells[:TOP_ROWS]), 1)


def are_sentences(cells: Sequence[str]) -> bool:
    """Whether most are sentences, and not words or short names."""
    some = [cell for cell in cells[:: len(cells) // TOP_ROWS + 1] if cell]
    lengths = (
        len(cell.split()) > 3 or (not cell.isascii() and len(keywords_of(cell)) > 7)
        for cell in some
    )
    return bool(some) and mean(lengths) > 0.5


@blaming("column")
def text_column(columns: Mapping[str, Sequence[str]], asked: str | None) -> str:
    """The one that was asked for, or else one headed “text” or the like, or else the wordiest."""
    if asked is None:
        words = {
            name: _wordiness([*filter(None, cells)]) * mean(map(bool, cells or [""]))
            for name, cells in columns.items()
        }
        most = max(words.values())
        headed = (
            name
            for name in columns
            if is_text_heading(name) and (most < 2 or words[name] > most / 10)
        )
        return next(headed, max(words, key=words.__getitem__))
    by_number = {str(number): name for number, name in enumerate(columns, 1)}
    by_name = {name.casefold(): name for name in columns}
    wanted = one_line(asked)
    if found := (wanted in columns and wanted) or (by_number | by_name).get(wanted.casefold()):
        return found
    offered = ", ".join(f"“{name}”" for name in list(columns)[:30])
    raise InputError(f"The table has no column “{asked[:60]}”. Its columns are {offered}.")
