"""The rows of a file of vectors as they are read, their limits, and which of them are kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from ..text.documents import Document
from .columns import NOT_TEXT, USUAL_HEADINGS, FileColumn, named
from .export import HEADINGS
from .file_opening import quoted

MIN_WIDTH, MAX_WIDTH = 2, 4096
MAX_WORD = 200
MAX_NUMBERS = 1_000_000_000
# Between these, a vector's squared length fits a float32, so every cosine is sound.
SMALLEST, LARGEST = 1e-12, 1e12

BLOCK_NUMBERS = 100_000
MOST_SET_ASIDE = 4  # more columns of whole numbers than this must be dimensions
_ZEROS = "every number is zero, so the vector has no direction"
_NOT_FINITE = "a number is missing (nan), infinite or over a trillion"
_TOTALS = "it is the sum of the rows above it"
_DIMENSION = re.compile(r"(?i)d(im(ension)?)?[ _.]?\d+")  # R and pandas call any column V1 or 0


@dataclass
class Rows:
    file: str
    width: int
    promised: int | None = None
    """How many words the file's first line says that it has."""
    place: str = "line"
    """What `places` counts, since a binary file has no lines."""
    places: list[int] = field(default_factory=list)
    words: FileColumn | None = None
    """None for a file of numbers alone, until its metadata is read."""
    columns: list[FileColumn] = field(default_factory=list)
    """The column of words, and any others beside the vector, such as labels and counts."""
    vector: list[FileColumn] = field(default_factory=list)
    """Where the numbers stand in a table or an array."""
    files: list[Document] = field(default_factory=list)
    """How each file was decoded."""
    warnings: list[str] = field(default_factory=list)
    has_more: bool = False
    notes: list[str] = field(default_factory=list)
    # A bytearray grows in place, so the table is never in memory twice.
    _numbers: bytearray = field(default_factory=bytearray, repr=False)
    _whole: Floats | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not MIN_WIDTH <= self.width <= MAX_WIDTH:
            raise InputError(
                f"A word may have from {MIN_WIDTH} to {MAX_WIDTH:,} numbers, "
                f"and those in “{self.file}” have {self.width:,}."
            )

    @classmethod
    def plain(cls, file: str, width: int, promised: int | None = None, place: str = "line") -> Self:
        """For a file in which each row is only a word and then its numbers."""
        words = FileColumn(file)
        return cls(file, width, promised, place, words=words, columns=[words])

    def __len__(self) -> int:
        return len(self.places)

    @property
    def block_size(self) -> int:
        return BLOCK_NUMBERS // self.width

    def check_room(self, words: int) -> None:
        if words * self.width > MAX_NUMBERS:
            raise InputError(
                f"A space may hold {MAX_NUMBERS:,} numbers. With {self.width:,} for each word, "
                f"set the limit to {MAX_NUMBERS // self.width:,} words or fewer."
            )

    def add(self, places: Sequence[int], vectors: Floats) -> None:
        self.check_room(len(self) + len(places))
        self.places += places
        self._numbers += vectors.astype(np.float32, copy=False).tobytes()

    def take(self, table: Floats) -> None:
        """Takes all the rows at once, without copying them."""
        self.places, self._whole = list(range(1, len(table) + 1)), table

    def usable(self, words: Sequence[str]) -> tuple[Ints, Floats]:
        """Which rows can be used, and their vectors. The others are noted. Call it once."""
        table, faults = self.all_with_faults()
        faulty: dict[str, list[int]] = {}
        kept: dict[str, int] = {}
        for row, word in enumerate(words):
            fault = faults[row] if faults.get(row) == _TOTALS else _fault(word) or faults.get(row)
            if fault or word in kept:
                faulty.setdefault(fault or "the word came earlier too", []).append(row)
            else:
                kept[word] = row
        for fault, rows in faulty.items():
            self.notes.append(self._left_out(rows, words[rows[0]], fault))
        ids = np.fromiter(kept.values(), np.int64, len(kept))
        return ids, self.packed(table, ids, []) if faulty else table

    def all_with_faults(self) -> tuple[Floats, dict[int, str]]:
        """Every row's vector, and what is wrong with any that cannot be used. Call it once."""
        grown = np.frombuffer(self._numbers, np.float32).reshape(-1, self.width)
        table = grown if self._whole is None else self._whole
        if aside := self._set_aside(table):
            table = self.packed(table, np.arange(len(table)), aside)
        reaches = np.maximum(table.max(axis=1), -table.min(axis=1))
        faults = dict.fromkeys(np.flatnonzero(reaches < SMALLEST).tolist(), _ZEROS)
        faults |= dict.fromkeys(np.flatnonzero(~(reaches <= LARGEST)).tolist(), _NOT_FINITE)
        if self.vector and _ends_in_totals(table):
            faults[len(table) - 1] = _TOTALS
        return table, faults

    def packed(self, table: Floats, ids: Ints, aside: list[int]) -> Floats:
        """The rows `ids` without the columns `aside`, written over the table to save memory."""
        width = table.shape[1] - len(aside)
        packed = table.reshape(-1)[: len(ids) * width].reshape(-1, width)
        for start in range(0, len(ids), self.block_size):
            block = ids[start : start + self.block_size]
            packed[start : start + len(block)] = np.delete(table[block], aside, axis=1)
        return packed

    def _set_aside(self, table: Floats) -> list[int]:
        """Moves row numbers and clusters out of the vector. They hold only whole numbers."""
        headings = [column.heading for column in self.vector]
        is_ours = tuple(column.heading for column in self.columns) == HEADINGS
        if is_ours or len(headings) != self.width or all(map(_DIMENSION.fullmatch, headings)):
            return []
        fractional = [at for at, column in enumerate(table.T) if _has_fractions(column)]
        whole = [at for at in sorted({*range(self.width)} - {*fractional}) if table[:, at].any()]
        if len(fractional) >= MIN_WIDTH and len(whole) <= MOST_SET_ASIDE:
            # A whole column among the fractions is a dimension, unless its heading says otherwise.
            inner = range(fractional[0], fractional[-1])
            ids = {at for at in whole if headings[at] and headings[at].lower() in USUAL_HEADINGS}
            aside = [at for at in whole if at not in inner or at in ids]
        else:
            ends = [0, self.width - 1][: self.width - MIN_WIDTH]
            aside = [at for at in ends if at in whole and _numbers_the_rows(table[:, at])]
        if kept := [self.vector[at] for at in whole if at not in aside]:
            self.warnings.append(
                f"The vector includes {named(kept)}, where every number is whole. If a row number "
                "or a cluster is among them, head that column “id” or “cluster”, or remove it."
            )
        for at in aside:
            column = self.vector[at]
            column.cells = [f"{cell:.0f}".replace("nan", "") for cell in table[:, at].tolist()]
            column.has_numbers = column.may_be_dimension = True
            self.columns.append(column)
        self.vector = [column for column in self.vector if not column.may_be_dimension]
        return aside

    def _left_out(self, rows: list[int], word: str, fault: str) -> str:
        first = f"{self.place} {self.places[rows[0]]:,}{f', {quoted(word)}' if word else ''}"
        if len(rows) == 1:
            return f"One row was left out because {fault}: {first}."
        return f"{len(rows):,} rows were left out because {fault}. The first is {first}."


def no_words(file: str, hint: str = "") -> InputError:
    return InputError(
        f"“{file}” holds numbers but no words. Give the file that lists its words too, as the "
        f"metadata. The Embedding Projector calls it metadata.tsv.{hint}"
    )


def _has_fractions(column: Floats) -> bool:
    """The first few rows nearly always tell, which saves a pass over the table."""
    return any((np.floor(part) < part).any() for part in (column[:100], column))


@np.errstate(all="ignore")
def _ends_in_totals(table: Floats) -> bool:
    """Whether the last row is the sum of the others, as it may be in a spreadsheet."""
    misses = np.abs(table[:-1].sum(axis=0, dtype=np.float64) - table[-1:])
    return bool(misses.sum() < 0.01 * np.abs(table[-1:]).sum())


@np.errstate(all="ignore")
def _numbers_the_rows(column: Floats) -> bool:
    """Whether it always rises, or counts the rows in some other order."""
    return bool((np.diff(column) > 0).all() or (np.diff(np.sort(column)) == 1).all())


def _fault(word: str) -> str | None:
    if not word:
        return "the word is blank"
    if NOT_TEXT.search(word):
        return "the word is not UTF-8 text"
    if len(word) > MAX_WORD:
        return f"the word is over {MAX_WORD} characters long"
    return None
