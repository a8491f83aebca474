"""A space from a user's file of vectors. docs/formats.md lists the forms that it may have."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import InputError, blaming
from ..progress import Progress, Report, ignore
from ..text.encodings import listed_encoding
from ..text.tables import Table
from ..text.word_list import WordList
from .binary_rows import array_rows, binary_rows
from .columns import FileColumn, counts_in, label_sets_in
from .file_opening import Stream, UserFile, opened
from .json_vectors import json_vectors, vector_field
from .metadata import add_metadata
from .preview import LIMIT_NOTE, VectorPreview
from .rows import Rows
from .sentence_rows import holds_sentences, lists_sentences, ready_made_set, table_in
from .space import MIN_WORDS, Space
from .text_rows import text_rows

DEFAULT_LIMIT = 200_000

Source = str | Path | UserFile


def read_vectors(
    path: Source,
    *,
    name: str,
    metadata: Source | None = None,
    limit: int = DEFAULT_LIMIT,
    encoding: str | None = None,
    column: str | None = None,
    report: Report = ignore,
) -> Space:
    """The first `limit` rows of a file. Whatever was left out is in the space's notes.

    Rows of whole texts give a set of sentences, and so does naming their `column`.
    """
    return read_and_describe(name, path, metadata, limit, encoding, report, column)[0]


def preview_vectors(
    path: Source,
    *,
    metadata: Source | None = None,
    limit: int = DEFAULT_LIMIT,
    encoding: str | None = None,
    report: Report = ignore,
) -> VectorPreview:
    """What `read_vectors` makes of the file: its first words, and the use of each column."""
    return read_and_describe("preview", path, metadata, limit, encoding, report)[1]


def read_and_describe(
    name: str,
    path: Source,
    metadata: Source | None,
    limit: int,
    encoding: str | None,
    report: Report,
    column: str | None = None,
    are_sentences: bool = False,
) -> tuple[Space, VectorPreview]:
    check_limit(limit)
    file = _in_encoding(path, encoding)
    described = None if metadata is None else _in_encoding(metadata, encoding)
    with blaming("file"), opened(file) as stream:
        described, shown = described or stream.packed_metadata, 0.0
        for rows in _growing(stream, limit, described is not None):
            share = max(len(rows) / min(rows.promised or limit, limit), stream.share_read)
            if len(rows) and share - shown > 0.01:
                shown = share
                report(Progress(f"Reading the words: {len(rows):,} so far", min(share, 1)))
    _note_length(rows)
    are_sentences = are_sentences or column is not None
    table = _add_words_or_texts(rows, described, column, are_sentences) if described else None
    if table or are_sentences or lists_sentences(rows):
        with blaming("file"):
            space = ready_made_set(name, rows, table, column)
    else:
        space = _as_space(rows, name)
    return space, VectorPreview.of(space, rows, table)


def _add_words_or_texts(
    rows: Rows, metadata: UserFile, column: str | None, are_sentences: bool
) -> Table | None:
    """Gives a table if the metadata lists whole texts, which may run over several lines."""
    needs_texts, unchanged = rows.words is None, list(rows.notes)
    if not (are_sentences and needs_texts):
        try:
            with blaming("metadata"), opened(metadata) as stream:
                add_metadata(rows, stream)
        except InputError:
            if not (needs_texts and holds_sentences(metadata)):
                raise
        else:
            if not (needs_texts and lists_sentences(rows)):
                return None
        rows.notes, rows.columns, rows.files = unchanged, [], rows.files[:1]
    return table_in(metadata, rows, column)


@blaming("limit")
def check_limit(limit: int) -> None:
    if limit < MIN_WORDS:
        raise InputError(
            f"A space needs at least {MIN_WORDS} words, so the limit cannot be {limit}."
        )


def check_start(path: UserFile, has_metadata: bool, limit: int, encoding: str | None) -> None:
    """Refuse at once a file whose first lines are wrong, without reading on."""
    file = _in_encoding(path, encoding)
    with blaming("file"), opened(file) as stream:
        next(_growing(stream, limit, has_metadata or stream.packed_metadata is not None))


@blaming("encoding")
def _in_encoding(file: Source, encoding: str | None) -> UserFile:
    return replace(UserFile.of(file), encoding=listed_encoding(encoding) if encoding else None)


def _growing(stream: Stream, limit: int, has_metadata: bool) -> Iterator[Rows]:
    if stream.is_array:
        return array_rows(stream, limit, has_metadata)
    if stream.is_binary:
        return binary_rows(stream, limit)
    if field := vector_field(stream):
        return json_vectors(stream, field, limit)
    return text_rows(stream, limit, has_metadata)


def _note_length(rows: Rows) -> None:
    promised = rows.promised
    if rows.has_more:
        total = f" of its {promised:,}" if promised and promised > len(rows) else ""
        rows.notes.append(
            f"{LIMIT_NOTE} {len(rows):,}{total} words. "
            "To have more, import it again with a higher limit."
        )
    elif promised is not None and promised != len(rows):
        rows.notes.append(
            f"Line 1 promises {promised:,} words, but the file has {len(rows):,}."
            + (" It may have been cut short." if promised > len(rows) else "")
        )


def _doubt_order(rows: Rows, words: FileColumn) -> None:
    """Warns if row numbers show that the table was sorted, perhaps after its words were saved."""
    for column in rows.columns:
        if column.has_numbers and column.place == 0 and words.file != column.file:
            numbers = [int(cell) for cell in column.cells if cell.isdecimal() and len(cell) < 20]
            if len(set(numbers)) == len(rows) and numbers != sorted(numbers):
                rows.warnings.append(
                    f"The numbers in {column.title} are not in order. The words of “{words.file}” "
                    "were matched to the rows from the top down, and not by those numbers."
                )


@blaming("file")
def _as_space(rows: Rows, name: str) -> Space:
    assert rows.words
    ids, vectors = rows.usable(rows.words.cells)
    _doubt_order(rows, rows.words)
    for file in rows.files:
        rows.warnings += [*file.doubts_about_letters(), *file.notes]
    if len(ids) < MIN_WORDS:
        said = f"A space needs {MIN_WORDS} words or more, and “{rows.file}” gives {len(ids)}."
        raise InputError(" ".join([said, *rows.notes]))
    kept = ids.tolist()
    for column in rows.columns:
        column.cells = [column.cells[row] for row in kept]
    words, rows.words.use = rows.words.cells, "words"
    others = [column for column in rows.columns if column is not rows.words]
    counts = counts_in(others)
    label_sets, notes = label_sets_in(others, WordList(words, counts=counts))
    return Space(
        name,
        words,
        vectors,
        source=f"the file “{rows.file}”",
        notes=(*rows.notes, *notes, *rows.warnings),
        label_sets=label_sets,
        counts=counts,
    )
