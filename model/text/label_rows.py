"""Finding the words and their classes among the lines of a table."""

import csv
import io
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import dropwhile

import regex

from ..errors import InputError
from .documents import Document
from .tokens import is_word, normalise

WORD_HEADINGS = ("word", "words", "token", "term")

_CONTROL = regex.compile(r"\p{Cc}")
_CLASS_HEADINGS = {"class", "classes", "label", "category", "tag", "pos", "word class"}
_reader = partial(csv.reader, skipinitialspace=True)

NumberedRow = tuple[int, list[str]]
"""A line's number, and its cells."""


def read_rows(document: Document) -> list[NumberedRow]:
    """The rows that are not blank, without any column of row numbers."""
    # With a blank line at the end, so that a quotation mark left open on the last one shows too.
    lines = io.StringIO(f"{document.text}\n\n", newline=None).readlines()
    try:
        separator = max(",;\t", key=lambda mark: _pairs_at(mark, lines[:2000]))
        rows = _quoted_rows(lines, separator, document.name)
    except csv.Error as error:
        raise InputError(f"“{document.name}” cannot be read as a table: {error}.") from error
    tidied = ((line, [_trimmed(cell) for cell in cells]) for line, cells in rows)
    return _without_row_numbers([(line, cells) for line, cells in tidied if any(cells)])


def _pairs_at(separator: str, lines: list[str]) -> tuple[int, int]:
    rows = (_filled(next(_reader([line.rstrip("\n")], delimiter=separator))) for line in lines)
    pairs = [row for row in rows if len(row) > 1]
    # A class may hold another separator. The true one leaves a lone word in the first cell.
    return len(pairs), sum(is_word(row[0].strip()) for row in pairs)


def _quoted_rows(lines: list[str], separator: str, file: str) -> list[NumberedRow]:
    """A quotation mark that opens no cell would swallow the rows after it."""
    reader, done = _reader(lines, delimiter=separator), 0
    rows: list[NumberedRow] = []
    with suppress(csv.Error):  # it swallowed more than a cell can hold
        for cells in reader:
            spanned = lines[done : reader.line_num]
            if len(spanned) > 1 and not _is_one_row(spanned, separator):
                break
            rows.append((done + 1, cells))
            done = reader.line_num
    if done == len(lines):
        return rows
    if separator == "\t":  # such lists are often written with no quoting at all
        return [(at, line.split("\t")) for at, line in enumerate(lines, 1)]
    raise InputError(f'A quotation mark (") on line {done + 1} of “{file}” is not closed.')


def _is_one_row(lines: list[str], separator: str) -> bool:
    """Whether it has a true cell of several lines, as a spreadsheet writes one."""
    try:
        cells = next(_reader(lines, delimiter=separator, strict=True))
    except csv.Error:
        return False
    long = [cell for cell in cells if "\n" in cell]
    return not any(separator in (cell if separator == "\t" else cell[0]) for cell in long)


def _without_row_numbers(rows: list[NumberedRow]) -> list[NumberedRow]:
    """R and pandas write them first, under a blank heading or none."""
    firsts = (cells[0] for _, cells in rows if len(_filled(cells)) > 2)
    numbers = list(dropwhile(lambda cell: not cell.isdigit(), firsts))
    if len(numbers) <= len(rows) / 2 or not all(map(str.isdigit, numbers)):
        return rows
    return [(line, cells[1:] if len(cells) > 2 else cells) for line, cells in rows]


def word_class_pairs(rows: list[NumberedRow]) -> tuple[list[NumberedRow], list[str]]:
    """The [word, class] rows, without any title or heading above them."""
    notes = []
    heading = next((at for at, (_, cells) in enumerate(rows[:20]) if _columns(cells)), None)
    if heading is not None:
        names = list(map(tidy_cell, rows[heading][1]))
        columns = _columns(rows[heading][1])
        rows = [
            (line, [cells[column] for column in columns if column < len(cells)])
            for line, cells in rows[heading + 1 :]
            if list(map(tidy_cell, cells)) != names  # the heading may come again
        ]
    rows = [(line, _filled(cells)) for line, cells in rows]
    if heading is None:
        if _class_comes_first(rows):
            notes.append("The first column was read as the class, and the second as the word.")
            rows = [(line, cells[::-1]) for line, cells in rows]
        # A real class has several words, so a row at the top with a class of its own is a title.
        sizes = Counter(tidy_cell(cells[1]) for _, cells in rows if len(cells) > 1)
        is_data = [len(cells) > 1 and sizes[tidy_cell(cells[1])] > 1 for _, cells in rows[:20]]
        first = is_data.index(True) if any(is_data) else 0
        if first:
            notes.append(f"What stands above line {rows[first][0]} was read as a heading.")
        rows = rows[first:]

    if wide := next((line for line, cells in rows if len(cells) > 2), None):
        raise InputError(
            f"Line {wide} has more than two cells. Keep one word and one class on each line, "
            "or head those two columns “word” and “class”."
        )
    if short := [line for line, cells in rows if len(cells) == 1]:
        notes.append(
            f"Lines without both a word and a class were left out: {len(short):,}, "
            f"from line {short[0]}."
        )
    return [(line, cells) for line, cells in rows if len(cells) == 2], notes


def _class_comes_first(rows: list[NumberedRow]) -> bool:
    """Classes repeat and words do not."""
    pairs = {tuple(map(tidy_cell, cells)) for _, cells in rows if len(cells) == 2}
    firsts, seconds = ({pair[column] for pair in pairs} for column in (0, 1))
    return 2 * len(firsts) <= len(seconds) > 0


def _columns(cells: list[str]) -> list[int]:
    """Where the word and the class stand, if this row is a heading that says so."""
    words = [at for at, cell in enumerate(cells) if tidy_cell(cell) in WORD_HEADINGS]
    classes = [at for at, cell in enumerate(cells) if tidy_cell(cell) in _CLASS_HEADINGS]
    return [words[0], classes[0]] if words and classes else []


def _trimmed(cell: str) -> str:
    """The cell as it was written, or blank if it holds only invisible characters."""
    return _CONTROL.sub(" ", cell).strip() if tidy_cell(cell) or "_" in cell else ""


def tidy_cell(cell: str) -> str:
    return " ".join(_CONTROL.sub(" ", normalise(cell)).lower().split())


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell]
