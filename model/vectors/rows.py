"""The rows of a file of vectors as they are read, their limits, and which of them are kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from .file_opening import quoted

MIN_WIDTH, MAX_WIDTH = 2, 4096
MAX_WORD = 200
MAX_NUMBERS = 1_000_000_000
# Between these, a vector's squared length fits a float32, so every cosine is sound.
SMALLEST, LARGEST = 1e-12, 1e12

BLOCK_NUMBERS = 100_000
NOT_TEXT = re.compile(r"[\ud800-\udfff\0]")


def check_width(width: int, file: str) -> None:
    if not MIN_WIDTH <= width <= MAX_WIDTH:
        raise InputError(
            f"A word may have from {MIN_WIDTH} to {MAX_WIDTH:,} numbers, "
            f"and those in “{file}” have {width:,}."
        )


@dataclass
class Rows:
    file: str
    width: int
    promised: int | None = None
    """How many words the file's first line says that it has."""
    place: str = "line"
    """What `places` counts, since a binary file has no lines."""
    places: list[int] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    """Empty for a file of numbers alone, until its metadata is read."""
    columns: dict[str, list[str]] = field(default_factory=dict)
    """Whatever else is said of each word, by heading."""
    has_more: bool = False
    notes: list[str] = field(default_factory=list)
    # It grows where it lies, so the table is never in memory twice.
    _numbers: bytearray = field(default_factory=bytearray, repr=False)

    def __post_init__(self) -> None:
        check_width(self.width, self.file)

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

    def usable(self) -> tuple[Ints, Floats]:
        """Which rows can be used, and their vectors. The others are noted. Call it once."""
        table = np.frombuffer(self._numbers, np.float32).reshape(-1, self.width)
        reaches = np.maximum(table.max(axis=1), -table.min(axis=1)).tolist()
        faulty: dict[str, list[int]] = {}
        kept: dict[str, int] = {}
        for row, (word, reach) in enumerate(zip(self.words, reaches, strict=True)):
            if fault := _fault(word, reach) or (word in kept and "the word came earlier too"):
                faulty.setdefault(fault, []).append(row)
            else:
                kept[word] = row
        self.notes += [self._left_out(rows, fault) for fault, rows in faulty.items()]

        ids = np.fromiter(kept.values(), np.int64, len(kept))
        for start in range(0, len(ids) if faulty else 0, self.block_size):
            block = ids[start : start + self.block_size]
            table[start : start + len(block)] = table[block]
        return ids, table[: len(ids)]

    def _left_out(self, rows: list[int], fault: str) -> str:
        word = self.words[rows[0]]
        first = f"{self.place} {self.places[rows[0]]:,}{f', {quoted(word)}' if word else ''}"
        if len(rows) == 1:
            return f"One row was left out because {fault}: {first}."
        return f"{len(rows):,} rows were left out because {fault}. The first is {first}."


def _fault(word: str, reach: float) -> str | None:
    if not word:
        return "the word is blank"
    if NOT_TEXT.search(word):
        return "the word is not UTF-8 text"
    if len(word) > MAX_WORD:
        return f"the word is over {MAX_WORD} characters long"
    if reach < SMALLEST:
        return "every number is zero, which points nowhere"
    if not reach <= LARGEST:
        return "a number is missing (nan), infinite or over a trillion"
    return None
