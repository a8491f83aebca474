"""A space from a user's file of vectors. docs/formats.md lists the forms that it may have."""

from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError, blaming
from ..progress import Progress, Report, ignore
from ..text.word_list import WordList
from .binary_rows import binary_rows
from .file_opening import Stream, UserFile, opened
from .metadata import add_metadata, counts_in, label_sets_in
from .rows import Rows
from .space import MIN_WORDS, Space
from .text_rows import text_rows

DEFAULT_LIMIT = 200_000


def read_vectors(
    path: str | Path | UserFile,
    *,
    name: str,
    metadata: str | Path | UserFile | None = None,
    limit: int = DEFAULT_LIMIT,
    report: Report = ignore,
) -> Space:
    """The first `limit` words of a file. Whatever was left out is in the space's notes."""
    check_limit(limit)
    described = None if metadata is None else UserFile.of(metadata)
    with blaming("file"), opened(UserFile.of(path)) as stream:
        described, shown = described or stream.packed_metadata, 0.0
        for rows in _growing(stream, limit, described is not None):
            share = max(len(rows) / min(rows.promised or limit, limit), stream.share_read)
            if share - shown > 0.01:
                shown = share
                report(Progress(f"Reading the words: {len(rows):,} so far", min(share, 1)))
    _note_length(rows)
    if described:
        with blaming("metadata"), opened(described) as stream:
            add_metadata(rows, stream)
    with blaming("file"):
        return _as_space(rows, name, described.name if described else rows.file)


def check_limit(limit: int) -> None:
    if limit < MIN_WORDS:
        with blaming("limit"):
            raise InputError(f"A space needs {MIN_WORDS} words, so the limit cannot be {limit}.")


def check_start(file: UserFile, has_metadata: bool, limit: int) -> None:
    """Refuse at once a file whose first lines are wrong, without reading on."""
    check_limit(limit)
    with blaming("file"), opened(file) as stream:
        next(_growing(stream, limit, has_metadata or stream.packed_metadata is not None))


def _growing(stream: Stream, limit: int, has_metadata: bool) -> Iterator[Rows]:
    if stream.is_binary:
        return binary_rows(stream, limit)
    return text_rows(stream, limit, has_metadata)


def _note_length(rows: Rows) -> None:
    promised = rows.promised
    if rows.has_more:
        total = f" of its {promised:,}" if promised and promised > len(rows) else ""
        rows.notes.append(
            f"Only the file's first {len(rows):,}{total} words were read. "
            "To have more, import it again with a higher limit."
        )
    elif promised is not None and promised != len(rows):
        rows.notes.append(
            f"Line 1 promises {promised:,} words, but the file has {len(rows):,}."
            + (" It may have been cut short." if promised > len(rows) else "")
        )


def _as_space(rows: Rows, name: str, labels_file: str) -> Space:
    ids, vectors = rows.usable()
    if len(ids) < MIN_WORDS:
        said = f"A space needs {MIN_WORDS} words or more, and “{rows.file}” gives {len(ids)}."
        raise InputError(" ".join([said, *rows.notes]))
    kept = ids.tolist()
    words = [rows.words[row] for row in kept]
    columns = {heading: [cells[row] for row in kept] for heading, cells in rows.columns.items()}
    heading, counts = counts_in(columns) or (None, None)
    others = {it: cells for it, cells in columns.items() if it != heading}
    label_sets, notes = label_sets_in(others, WordList(words, counts=counts), labels_file)
    return Space(
        name,
        words,
        vectors,
        source=f"the file “{rows.file}”",
        notes=(*rows.notes, *notes),
        label_sets=label_sets,
        counts=counts,
    )
