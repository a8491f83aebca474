"""What was read of a file of vectors, to look at before it is stored."""

from dataclasses import dataclass, replace
from typing import Self

from ..text.passages import shortened
from ..text.preview import FileRead
from ..text.tables import Table
from .columns import named
from .rows import MAX_WORD, Rows
from .space import Space

FIRST_WORDS, FIRST_NUMBERS = 5, 4
LIMIT_NOTE = "The file was read only as far as the first"
_USES = ("words", "texts", "vector", "labels", "counts", "kept beside them", "left out")


@dataclass(frozen=True)
class WordRead:
    word: str
    numbers: list[float]
    """The first few."""


@dataclass(frozen=True)
class ColumnsRead:
    use: str
    """One of “words”, “texts”, “vector”, “labels”, “counts”, “kept beside them” and “left out”."""
    columns: str
    """Which they are, as a phrase."""


@dataclass(frozen=True)
class VectorPreview:
    finding: str
    files: list[FileRead]
    words: int
    dimensions: int
    first_words: list[WordRead]
    columns: list[ColumnsRead]
    label_sets: list[str]
    warnings: list[str]
    notes: list[str]
    """What was left out."""

    @classmethod
    def of(cls, space: Space, rows: Rows, table: Table | None = None) -> Self:
        """`table` is the metadata of a set of sentences."""
        used = [ColumnsRead(use, columns) for use in _USES if (columns := _used_for(use, rows))]
        if table:
            used.insert(0, ColumnsRead("texts", f"“{table.column}” in “{table.file.name}”"))
        firsts = zip(space.words, space.vectors[:FIRST_WORDS, :FIRST_NUMBERS], strict=False)
        return cls(
            f"Read {space.size:,} {space.item}s, with {space.dimensions:,} numbers for each.",
            [FileRead.of(file) for file in (*rows.files, *([table.file] if table else []))],
            space.size,
            space.dimensions,
            [
                WordRead(shortened(word, MAX_WORD), [float(f"{cell:.4g}") for cell in row])
                for word, row in firsts
            ],
            used,
            list(space.label_sets),
            rows.warnings,
            [note for note in space.notes if note not in rows.warnings],
        )

    def of_the_start(self) -> Self:
        """For a large file, of which the import will read more than this."""
        finding = (
            f"The file is large, so this shows only its first {self.words:,} rows. "
            f"Each has {self.dimensions:,} numbers."
        )
        notes = [note for note in self.notes if not note.startswith(LIMIT_NOTE)]
        return replace(self, finding=finding, notes=notes)


def _used_for(use: str, rows: Rows) -> str:
    if use == "vector":
        return named(rows.vector) if rows.vector else "the numbers after each word"
    used = [column for column in rows.columns if column.use == use and any(column.cells)]
    by_file = {file.name: [one for one in used if one.file == file.name] for file in rows.files}
    return "; ".join(
        named(columns) + (f" of “{file}”" if len(by_file) > 1 else "")
        for file, columns in by_file.items()
        if columns
    )
