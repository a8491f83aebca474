"""Pairs ready-made vectors with the texts that they were made from."""

import json
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..errors import InputError, blaming
from ..text.documents import MAX_BYTES, TextFile, text_files
from ..text.label_rows import WORD_HEADINGS
from ..text.table_rows import is_text_heading, is_workbook
from ..text.tables import Table, are_sentences, read_table, text_column
from ..text.text_lists import Texts
from .binary_rows import array_words
from .export import as_typed
from .file_opening import UserFile, opened
from .rows import Rows
from .sentence_set import Sentences
from .space import Space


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
    """Whether what was taken for the words is whole texts, or only names the texts beside it."""
    assert rows.words
    is_of_words = rows.words.heading.lower() in WORD_HEADINGS
    headed = (column for column in rows.columns if is_text_heading(column.heading))
    return any(
        are_sentences(column.cells) for column in (rows.words, *([] if is_of_words else headed))
    )


def holds_sentences(metadata: UserFile) -> bool:
    with suppress(InputError):
        table = read_table(_content(metadata))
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
    table = read_table(_content(metadata), column)
    filled = [
        at for at, cells in enumerate(zip(*table.columns.values(), strict=True)) if any(cells)
    ]
    # A blank line may be a blank text with a vector of its own. The count tells.
    fitting = [kept for kept in (range(len(table.places)), filled) if len(kept) == len(rows)]
    if rows.has_more:
        is_whole = rows.promised in (None, len(filled)) and len(filled) > len(rows)
        fitting = [filled[: len(rows)]] if is_whole and len(filled) == len(table.places) else []
    if not fitting:
        raise InputError(
            f"“{metadata.name}” lists {len(filled):,} texts, but “{rows.file}” has "
            f"{rows.promised or len(rows):,} vectors, so they cannot be matched up. It needs one "
            "row for each vector. If the count is out by one, head the texts with the word “text”."
        )
    columns = {name: [cells[at] for at in fitting[0]] for name, cells in table.columns.items()}
    return replace(table, columns={**columns}, places=[table.places[at] for at in fitting[0]])


def _content(file: UserFile) -> TextFile:
    """Unpacked, unless it is a workbook, which is a zip too."""
    if not file.member:
        [whole] = text_files(file.path)
        if is_workbook(whole := replace(whole, name=file.name)):
            return whole
    with opened(file) as stream:
        if stream.is_array:
            lines = (json.dumps(text) for _, text in array_words(stream))
            return TextFile(file.name, f"[{','.join(lines)}]".encode())
        return TextFile(file.name, stream.content.read(MAX_BYTES + 1), file.encoding)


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
