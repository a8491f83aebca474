"""Vectors in other tools' formats. Each function returns file names with their contents."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal, Protocol, runtime_checkable

from ..text.labels import LabelSet
from .space import Space
from .table import RunName

VectorFormat = Literal["projector", "word2vec", "csv"]
Pieces = Iterator[bytes]
"""A file's content, made as it is asked for: a large space's text would not fit in memory."""

HEADINGS = ("word", "count", "class")
_LINES_A_PIECE = 100
_FORMULA = re.compile(r"""['"]*[=+\-@]""")  # a spreadsheet takes the quotes off a TSV's cell


@runtime_checkable
class Table(Protocol):
    """Parallel lists, with an entry for each word."""

    @property
    def words(self) -> list[str]: ...
    @property
    def counts(self) -> list[int]: ...
    @property
    def classes(self) -> list[str | None]: ...
    @property
    def vectors(self) -> list[list[float]]: ...


@dataclass(frozen=True)
class _Columns:
    words: Sequence[str]
    others: Sequence[Sequence[int | str | None]]
    width: int
    vectors: Iterable[list[float]]
    headings: Sequence[str] = HEADINGS

    def described(self, separators: str) -> Iterator[list[str]]:
        """The headings, and then each row's cells other than its vector."""
        rows = zip(_without(separators, self.words), *self.others, strict=True)
        for row in chain([self.headings], rows):
            yield [as_text("" if cell is None else str(cell)) for cell in row]

    def numbers(self, separator: str) -> Iterator[str]:
        row = separator.join(["%.9g"] * self.width)  # nine digits keep a float32 exact
        return (row % tuple(vector) for vector in self.vectors)


def projector(table: Table) -> dict[str, bytes]:
    """For TensorFlow's Embedding Projector."""
    return whole(table_files(table, "projector"))


def word2vec(table: Table) -> dict[str, bytes]:
    return whole(table_files(table, "word2vec"))


def spreadsheet(table: Table) -> dict[str, bytes]:
    return whole(table_files(table, "csv"))


def table_files(table: Table, format: VectorFormat) -> dict[str, Pieces]:
    columns = table.words, (table.counts, table.classes), len(table.vectors[0]), table.vectors
    return _WRITERS[format](_Columns(*columns))


def space_files(
    space: Space, labels: LabelSet | None, format: VectorFormat, run: RunName = "real"
) -> dict[str, Pieces]:
    rows, table = range(len(space.words)), space.runs[run]
    vectors = (table.rows(row).tolist() for row in rows)
    if space.sentences:
        beside = space.sentences.columns
        headings = ["text", *(f"{name} (2)" if name.lower() == "text" else name for name in beside)]
        columns = _Columns(space.words, [*beside.values()], space.dimensions, vectors, headings)
    else:
        counts = [""] * len(rows) if space.counts is None else space.counts.tolist()
        classes = [labels.class_of(row) if labels else None for row in rows]
        columns = _Columns(space.words, (counts, classes), space.dimensions, vectors)
    return _WRITERS[format](columns)


def whole(files: dict[str, Pieces]) -> dict[str, bytes]:
    return {name: b"".join(pieces) for name, pieces in files.items()}


def as_typed(cell: str) -> str:
    """A cell of our own CSV or metadata, without the mark that kept it from being run."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def _projector(columns: _Columns) -> dict[str, Pieces]:
    # The Projector expects a heading only over several columns.
    described = islice(columns.described("\t\n\r"), 0 if columns.others else 1, None)
    return {
        "vectors.tsv": _pieces(columns.numbers("\t")),
        "metadata.tsv": _pieces(map("\t".join, described)),
    }


def _word2vec(columns: _Columns) -> dict[str, Pieces]:
    rows = zip(_without(" \t\n\r\v\f", columns.words), columns.numbers(" "), strict=True)
    header = f"{len(columns.words)} {columns.width}"
    return {"vectors.txt": _pieces(chain([header], map(" ".join, rows)))}


def _spreadsheet(columns: _Columns) -> dict[str, Pieces]:
    def line(cells: list[str], numbers: str) -> str:
        text = io.StringIO()
        csv.writer(text).writerow(cells)
        return f"{text.getvalue()[:-2]},{numbers}"

    numbers = chain([",".join(f"d{at}" for at in range(columns.width))], columns.numbers(","))
    lines = map(line, columns.described("\n\r"), numbers)
    return {"embeddings.csv": chain([codecs.BOM_UTF8], _pieces(lines, "\r\n"))}  # Excel needs it


_WRITERS = {"projector": _projector, "word2vec": _word2vec, "csv": _spreadsheet}


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _without(separators: str, words: Sequence[str]) -> Iterator[str]:
    """Each word with _ for what would split it, and one more where that makes it another word."""
    plain, taken = str.maketrans(dict.fromkeys(separators, "_")), set(words)
    for word in words:
        if (written := word.translate(plain)) != word:
            while written in taken:
                written += "_"
            taken.add(written)
        yield written


def _pieces(lines: Iterator[str], end: str = "\n") -> Pieces:
    while some := list(islice(lines, _LINES_A_PIECE)):
        yield (end.join(some) + end).encode()
