"""Cutting lines into cells, and telling which cells hold numbers."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from .file_opening import NumberedLine

BLANKS = " \t\n"
SAMPLE_ROWS = 40
NUMBER = re.compile(r"[+-]?((\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?|nan|inf|infinity)", re.I | re.A)
_GAP = re.compile(r"[ \t]+")
_OPENS_A_LIST = re.compile(r'"[\w(]*\[+ *[-\d]')
_ESCAPED_QUOTE = re.compile(r'\\"(?=\S)(?!"\S)')  # R's \", but not pandas's \ before ""
_CALLS = re.compile(r"(?<![\w.])[a-z][\w.]*\(|dtype=.*")  # such as array( or np.float32(
_PUNCTUATION = str.maketrans("[](){},\n", " " * 8)

SplitLine = tuple[int, str, list[str]]
"""A row's first line, as its number and its text, and then the row's cells."""


@dataclass(frozen=True)
class Dialect:
    separator: str | None = None
    """None stands for any run of spaces or tabs."""
    is_quoted: bool = False
    """Spreadsheets, pandas and R quote cells. To word2vec and GloVe, a quotation mark is a word."""

    def records(self, lines: Iterator[NumberedLine], most_cuts: int = 0) -> Iterator[SplitLine]:
        following = (text for _, text in lines)
        return ((number, line, self.cells(line, following, most_cuts)) for number, line in lines)

    def cells(self, line: str, following: Iterable[str] = (), most_cuts: int = 0) -> list[str]:
        """A quoted cell may run on into the following lines, as a printed NumPy array does."""
        line = line if self.separator else line.lstrip(BLANKS)
        if self.is_quoted and '"' in line:
            if self.separator in (None, "\t"):
                line = _ESCAPED_QUOTE.sub('""', line)  # as R's write.table has it
            # A row that ends in a number is complete, so a lone quotation mark is in its word.
            may_run_on = not line.rstrip()[-1].isdigit() or _OPENS_A_LIST.search(line)
            if (following and may_run_on) or line.count('"') % 2 == 0:
                separator, lines = self.separator or " ", chain([line], following)
                try:
                    return next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
                except csv.Error:
                    return [line]
        if self.separator:
            return line.rstrip("\n").split(self.separator, most_cuts or -1)
        return _GAP.split(line.rstrip(BLANKS), most_cuts)


def unbracketed(cell: str) -> str:
    """The numbers of a list, with spaces between them, however Python, R or JSON wrote it."""
    return (_CALLS.sub(" ", cell) if "(" in cell else cell).translate(_PUNCTUATION)


def numbers_in(cell: str) -> int:
    """How many numbers a cell holds: 0 for text, 1 for a number or a price, more for a list."""
    if NUMBER.fullmatch(cell.strip(" %$€£").replace("\u2212", "-")):
        return 1
    items = unbracketed(cell).replace("...", "").split()
    is_list = len(items) > 1 and ("." in cell or cell[-1] in "])}")
    return len(items) if is_list and all(map(NUMBER.fullmatch, items)) else 0


def mostly(votes: Iterable[object], share: float = 0.5) -> bool:
    counted = list(map(bool, votes))
    return sum(counted) > share * len(counted)


def is_fraction(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell)) and float(cell.replace(",", ".")) % 1 > 0
