"""Vectors in other tools' formats. Each function returns file names with their contents."""

import csv
import io
from collections.abc import Callable, Iterable
from typing import Literal, Protocol

VectorFormat = Literal["projector", "word2vec", "csv"]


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


def projector(table: Table) -> dict[str, bytes]:
    """For TensorFlow's Embedding Projector."""
    described = zip(table.words, table.counts, table.classes, strict=True)
    metadata = (f"{word}\t{count}\t{label or ''}" for word, count, label in described)
    return {
        "vectors.tsv": _lines("\t".join(_numbers(vector)) for vector in table.vectors),
        "metadata.tsv": _lines(["word\tcount\tclass", *metadata]),
    }


def word2vec(table: Table) -> dict[str, bytes]:
    rows = zip(table.words, table.vectors, strict=True)
    header = f"{len(table.words)} {len(table.vectors[0])}"
    return {"vectors.txt": _lines([header, *(" ".join([w, *_numbers(v)]) for w, v in rows)])}


def spreadsheet(table: Table) -> dict[str, bytes]:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["word", "count", "class", *(f"d{at}" for at in range(len(table.vectors[0])))])
    for word, count, label, vector in zip(
        table.words, table.counts, table.classes, table.vectors, strict=True
    ):
        writer.writerow([_as_text(word), count, _as_text(label or ""), *_numbers(vector)])
    return {"embeddings.csv": text.getvalue().encode("utf-8-sig")}  # Excel needs the mark


FORMATS: dict[VectorFormat, Callable[[Table], dict[str, bytes]]] = {
    "projector": projector,
    "word2vec": word2vec,
    "csv": spreadsheet,
}


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell


def _numbers(vector: list[float]) -> list[str]:
    return [f"{number:.9g}" for number in vector]  # nine digits keep a float32 exact


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
