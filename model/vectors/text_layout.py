"""How a text file of vectors is laid out, told from its first lines."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from statistics import mode

from ..errors import InputError
from ..text.label_rows import WORD_HEADINGS
from .file_opening import HOW_TO_SAVE, Line, quoted

NUMBER = re.compile(r"[+-]?((\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?|nan|inf|infinity)", re.I | re.A)
MAX_COLUMNS = 30
"""Besides the vector's."""
BLANKS = " \t\n"
SEPARATORS = ",;\t"
COUNT_HEADINGS = ("count", "counts", "frequency", "freq")

_HEADER = re.compile(r"(\d{1,12})[ \t]+(\d{1,12})", re.A)
_GAP = re.compile(r"[ \t]+")
_NUMBERED = re.compile(r"([^\W\d]\D*|)(\d{1,4})")
_PLAIN = ("", *WORD_HEADINGS)
_NOT_WORDS = ("", "id", "index", *COUNT_HEADINGS)
_VOTERS = 15


@dataclass(frozen=True)
class Layout:
    width: int
    separator: str | None = None
    """Of a table, whose cells may be quoted. Otherwise spaces or tabs separate, and none is."""
    leading: int = 1
    """How many cells stand before the numbers. With none, the words are in the metadata."""
    promised: int | None = None
    headings: tuple[str, ...] = ()
    """Of the leading cells."""
    order: tuple[int, ...] = ()
    """Which columns to take, where others stand among the numbers or after them."""
    has_header: bool = False
    has_decimal_commas: bool = False

    def cells(self, line: str) -> list[str]:
        """The leading ones, then the numbers."""
        cells = cells_of(line, self.separator)
        if not self.order or len(cells) > len(self.order):
            return cells
        return [cells[at] if at < len(cells) else "" for at in self.order]


def cells_of(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return _GAP.split(line.strip(BLANKS))
    line = line.rstrip(BLANKS + separator)
    try:
        (cells,) = csv.reader([line], delimiter=separator, skipinitialspace=True)
    except csv.Error:
        cells = line.split(separator)
    return [cell.strip(" ") for cell in cells] or [""]


def find_layout(sample: Sequence[Line], file: str, has_metadata: bool) -> Layout:
    if not sample:
        raise InputError(f"“{file}” is empty.")
    first, *others = (line for _, line in sample)
    rows = others or [first]
    separator = max((None, *SEPARATORS), key=lambda it: _usual_width(rows, it))
    width = _usual_width(rows, separator)
    header = _HEADER.fullmatch(first.strip(BLANKS))
    if header and not (has_metadata and width == 1):
        layout = Layout(int(header[2]), promised=int(header[1]), has_header=True)
    elif numbered := next(filter(None, (_numbered(first, it) for it in SEPARATORS)), None):
        layout = numbered
    elif not width:
        raise InputError(
            f"“{file}” does not hold word vectors. Each line should be a word and then its "
            f"numbers, but line {sample[0][0]} is {quoted(first.strip())}. {HOW_TO_SAVE}"
        )
    elif named := _named(first, rows, separator or "\t"):
        layout = named
    else:
        layout = Layout(width, separator)
        if _has_no_words([cells_of(line, separator)[0] for _, line in sample], has_metadata):
            layout = Layout(width + 1, separator, leading=0)
    if layout.leading > MAX_COLUMNS:
        raise InputError(
            f"“{file}” has {layout.leading:,} columns besides the vector's, and the limit is "
            f"{MAX_COLUMNS}. Head the vector's columns d0, d1, d2 and so on."
        )
    numbers = (cell for row in rows[:_VOTERS] for cell in _numbers(layout.cells(row)))
    return replace(layout, has_decimal_commas=any("," in cell for cell in numbers))


def word_column(headings: Sequence[str]) -> int:
    """The one that says so, or else the first that is not a row number or a count."""
    names = [heading.lower() for heading in headings]
    named = (at for at, name in enumerate(names) if name in WORD_HEADINGS)
    others = (at for at, name in enumerate(names) if name not in _NOT_WORDS)
    return next(named, next(others, 0))


def _numbers(cells: list[str]) -> list[str]:
    """Those that end a row. The first cell is never among them: a word may look like a number."""
    return list(takewhile(NUMBER.fullmatch, reversed(cells[1:])))


def _usual_width(rows: Sequence[str], separator: str | None) -> int:
    """By vote, so that a faulty first row is the one that gets the blame."""
    return mode(len(_numbers(cells_of(row, separator))) for row in rows[:_VOTERS])


def _numbered(first: str, separator: str) -> Layout | None:
    """A table with columns such as d0, d1, d2, as Wordlens, pandas and R write one."""
    headings = cells_of(first, separator)
    found = {at: it for at, name in enumerate(headings) if (it := _NUMBERED.fullmatch(name))}
    if len(found) < 2:
        return None
    stem = mode(it[1] for it in found.values())
    columns = sorted((int(it[2]), at) for at, it in found.items() if it[1] == stem)
    numbers, places = zip(*columns, strict=True)
    others = sorted(set(range(len(headings))) - set(places))
    counts_up = numbers in (tuple(range(start, start + len(numbers))) for start in (0, 1))
    # Without a stem, “cat,0,1” could as well be a word and its vector.
    is_heading = stem or not others or any(headings[at].lower() in _PLAIN for at in others)
    if len(numbers) < 2 or not (counts_up and is_heading):
        return None
    order = (*others, *places)
    return Layout(
        len(places),
        separator,
        len(others),
        headings=tuple(headings[at] for at in others),
        order=() if order == tuple(range(len(order))) else order,
        has_header=True,
    )


def _named(first: str, rows: Sequence[str], separator: str) -> Layout | None:
    """A table with columns such as word, x, y, z."""
    headings = cells_of(first, separator)
    if len(headings) < 3 or any(map(NUMBER.fullmatch, headings[1:])):
        return None
    free = takewhile(lambda it: it.lower() not in COUNT_HEADINGS, reversed(headings[1:]))
    width = min(_usual_width(rows, separator), len(list(free)))
    leading = len(headings) - width
    return Layout(width, separator, leading, headings=tuple(headings[:leading]), has_header=True)


def _has_no_words(firsts: list[str], has_metadata: bool) -> bool:
    """Whole numbers may well be words, as the nodes of a graph are. Fractions alone are not."""
    numbers = [cell for cell in firsts if NUMBER.fullmatch(cell)]
    if 10 * len(numbers) < 9 * len(firsts):
        return False
    return has_metadata or 2 * len({cell for cell in numbers if cell.isdigit()}) < len(firsts)
