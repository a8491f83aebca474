"""Pairs ready-made vectors with the texts that they were made from."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..errors import InputError, blaming
from ..text.delimited_rows import is_delimited, listed_rows
from ..text.documents import MAX_BYTES, Document, TextFile, text_files
from ..text.json_rows import is_json
from ..text.label_rows import WORD_HEADINGS
from ..text.table_rows import TableRows, is_text_heading, is_workbook
from ..text.tables import Table, are_sentences, rows_of, table_of, text_column
from ..text.text_lists import Texts
from .binary_rows import array_words
from .export import as_typed
from .file_opening import UserFile, opened
from .rows import Rows
from .sentence_set import Sentences
from .space import Space
from .text_cells import SAMPLE_ROWS, mostly


def set_of(name: str, texts: Texts, vectors: Floats, model: str | None = None) -> Space:
    sentences = Sentences(model, texts.columns)
    return Space(
        name,
        texts.texts,
        vectors,
        source=texts.source,
        notes=texts.notes,
        label_sets=sentences.label_sets(),
        sentences=sentences,
    )


def lists_sentences(rows: Rows) -> bool:
    """Whether what was taken for the words is whole texts, or is ids for the texts beside them."""
    assert rows.words
    heading, words = rows.words.heading.lower(), rows.words.cells
    if heading in WORD_HEADINGS:
        return False
    if are_sentences(words, fewest_words=2 if heading in ("text", "sentence") else 4):
        return True
    are_ids = mostly(any(map(str.isdigit, word)) for word in words[:SAMPLE_ROWS])
    headed = (column.cells for column in rows.columns if is_text_heading(column.heading))
    return are_ids and any(map(are_sentences, headed))


def holds_sentences(metadata: UserFile) -> bool:
    with suppress(InputError):
        table = table_of(_rows_in(metadata, None), None)
        return are_sentences(table.columns[table.column])
    return False


def _table_beside(rows: Rows, column: str | None) -> Table:
    columns = {found.heading or found.title: found.cells for found in rows.columns}
    file = rows.files[0]
    file = replace(file, notes=(*file.doubts_about_letters(), *file.notes))
    return Table(file, {**columns}, text_column(columns, column), rows.places, rows.place)


@blaming("metadata")
def table_in(metadata: UserFile, rows: Rows, column: str | None) -> Table:
    """A table with just one row for each vector."""
    read = _rows_in(metadata, column)
    table, cause = table_of(read, column), None
    if not (ways := _ways_to_fit(table, rows)):
        vectors = f"{rows.promised or len(rows):,} vectors"
        cause = f"lists {len(table.places):,} texts, but “{rows.file}” has {vectors}"
    elif table.guessed_heading is not None:
        # A wrong guess and a blank row could cancel out, and shift every text by one.
        with suppress(InputError):
            if _ways_to_fit(table_of(read, column, not table.guessed_heading), rows):
                cause = "may or may not begin with a heading"
    if cause:
        raise InputError(
            f"“{metadata.name}” {cause}, so its rows cannot be matched up with the vectors. It "
            "needs one row for each. To leave no doubt, head the texts with the word “text”."
        )
    [kept], last = ways, table.places[-1]
    padded = {name: [*cells, *[""] * table.blank_at_end] for name, cells in table.columns.items()}
    places = [*table.places, *range(last + 1, last + 1 + table.blank_at_end)]
    return replace(
        table,
        columns={name: [cells[at] for at in kept] for name, cells in padded.items()},
        places=[places[at] for at in kept],
    )


def _ways_to_fit(table: Table, rows: Rows) -> set[Sequence[int]]:
    """A blank line may be just that, or a blank text with a vector of its own. The count tells."""
    every = tuple(range(len(table.places) + table.blank_at_end))
    filled = tuple(
        at for at, cells in enumerate(zip(*table.columns.values(), strict=True)) if any(cells)
    )
    to_the_last = every[: filled[-1] + 1] if filled else ()
    if not rows.has_more:
        return {kept for kept in (every, to_the_last, filled) if len(kept) == len(rows)}
    is_whole = (
        filled == to_the_last and rows.promised in (None, len(filled)) and filled[len(rows) :]
    )
    return {filled[: len(rows)]} if is_whole else set()


def _rows_in(file: UserFile, column: str | None) -> TableRows:
    """It is unpacked first, unless it is a workbook, which is a zip too."""
    if not file.member:
        [whole] = text_files(file.path)
        if is_workbook(whole := replace(whole, name=file.name)):
            return rows_of(whole)
    with opened(file) as stream:
        if stream.is_array:
            listed = [(row, [text]) for row, text in array_words(stream)]
            return TableRows(
                Document(file.name, "", "", kind="a NumPy array"), listed, "row", ["text"]
            )
        unpacked = TextFile(file.name, stream.content.read(MAX_BYTES + 1), file.encoding)
    document = unpacked.decoded()
    is_table = column or is_json(document) or is_delimited(document)
    return rows_of(unpacked) if is_table else listed_rows(document)


def ready_made_set(name: str, rows: Rows, table: Table | None, column: str | None) -> Space:
    """Without a table, the texts are among the columns of the vectors' own file."""
    vectors, faults = rows.all_with_faults()
    table = table or _table_beside(rows, column)
    for read in rows.columns:
        read.use = "texts" if (read.heading or read.title) == table.column else "kept beside them"
    columns = {heading: [*map(as_typed, cells)] for heading, cells in table.columns.items()}
    texts = replace(
        table, columns={**columns}, notes=(*table.notes, *rows.notes, *rows.warnings)
    ).texts(faults)
    return set_of(
        name,
        replace(texts, source=f"the file “{rows.file}”"),
        rows.packed(vectors, np.array(texts.kept), []),
    )
