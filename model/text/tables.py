"""A table of texts as columns, and which of them holds the texts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import mean, mode

from ..errors import InputError, blaming
from .delimited_rows import delimited_rows
from .documents import Document, TextFile
from .json_rows import is_json, json_rows
from .keywords import keywords_of
from .label_rows import NumberedRow
from .passages import many, shortened
from .table_headings import cells_at, find_start, more_headings, wordiness
from .table_rows import TOP_ROWS, TableRows, is_text_heading, is_workbook, workbook_rows
from .text_lists import Texts, one_line, usable_texts

MAX_HEADING = 120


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
    guessed_heading: bool | None = None
    """Whether its first row was taken for a heading, if that was a guess."""
    blank_at_end: int = 0
    """How many blank rows follow those in `columns`."""

    def texts(self, faults: Mapping[int, str] = {}) -> Texts:
        others = {name: cells for name, cells in self.columns.items() if name != self.column}
        source, notes = f"the file “{self.file.name}”", (*self.file.notes, *self.notes)
        cells = self.columns[self.column]
        return usable_texts(source, cells, others, self.places, self.place, notes, faults)


def rows_of(file: TextFile) -> TableRows:
    if is_workbook(file):
        return workbook_rows(file)
    document = file.decoded()
    return (json_rows if is_json(document) else delimited_rows)(document)


def table_of(read: TableRows, column: str | None, has_heading: bool | None = None) -> Table:
    """`column` is the heading or the number of the one with the texts. None means a guess."""
    rows, headings, notes, guess = read.rows, read.headings, [], None
    if headings is None:
        rows = _trimmed(rows, read.file.name)
        start = find_start(rows, column)
        if has_heading is not None:
            start = replace(
                start, row=start.row * has_heading, is_heading=has_heading, is_certain=True
            )
        place, first = rows[start.row]
        if start.row:
            notes.append(f"What stands above {read.place} {place} was read as a title.")
        if not start.is_certain:
            guess, read_as = start.is_heading, "the heading" if start.is_heading else "a text"
            notes.append(
                f"{read.place.capitalize()} {place} was read as {read_as}, which is a guess."
            )
        if start.is_heading:
            # A long export may repeat its heading on each page.
            headings, rows = first, [row for row in rows[start.row :] if row[1] != first]
            rows = rows[more_headings(rows) :]
    widths = [len(cells) for _, cells in rows[:TOP_ROWS] if any(cells)] or [0]
    names = _names(headings or [""] * (mode(widths) or 1))
    notes += _checked_widths(rows, len(names), read)
    columns: dict[str, Sequence[str]] = {name: cells_at(rows, at) for at, name in enumerate(names)}
    places, chosen = [place for place, _ in rows], text_column(columns, column)
    blank = sum(place > places[-1] for place, _ in read.rows) if places else 0
    return Table(read.file, columns, chosen, places, read.place, tuple(notes), guess, blank)


def _trimmed(rows: list[NumberedRow], file: str) -> list[NumberedRow]:
    """Without the blank rows at either end. Those in between keep their places."""
    filled = [at for at, (_, cells) in enumerate(rows) if "".join(cells).strip()]
    if not filled:
        raise InputError(f"“{file}” is empty.")
    (top, names), *others = rows[filled[0] : filled[-1] + 1]
    # R has no heading over its row numbers.
    is_short = all(len(cells) == len(names) + 1 and cells[0].isdecimal() for _, cells in others)
    return [(top, ["", *names] if is_short else names), *others]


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


def are_sentences(cells: Sequence[str], fewest_words: int = 4) -> bool:
    """Whether most are sentences, and not words or short names."""

    def is_sentence(cell: str) -> bool:
        has_no_spaces = cell[-1] in "。？！" or (not cell.isascii() and len(keywords_of(cell)) > 15)
        return has_no_spaces or (len(cell.split()) >= fewest_words and any(map(str.isalpha, cell)))

    some = [cell for cell in cells[:: len(cells) // TOP_ROWS + 1] if cell]
    return bool(some) and mean(map(is_sentence, some)) > 0.5


@blaming("column")
def text_column(columns: Mapping[str, Sequence[str]], asked: str | None) -> str:
    """The one that was asked for, or else one headed “text” or the like, or else the wordiest."""
    if asked is None:
        words = {name: wordiness(cells) for name, cells in columns.items()}
        most = max(words.values())
        # A survey in long form has a column “question”, in which a few questions keep recurring.
        varied = (
            name for name, cells in columns.items() if 2 * len({*cells}) > sum(map(bool, cells))
        )
        headed = (
            name
            for name in varied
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
