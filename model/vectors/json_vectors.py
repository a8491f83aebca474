"""Vectors as JSON Lines: each record has a list of numbers, and its word or text."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from ..errors import InputError
from ..text.json_rows import flat
from .columns import MAX_COLUMNS, FileColumn, decoded, word_column
from .file_opening import Stream
from .rows import Rows

RECORDS_A_REPORT = 1000


def vector_field(stream: Stream) -> str | None:
    """The name of the first record's longest list, if the file is JSON Lines and it has one."""
    with suppress(ValueError, AttributeError, RecursionError):
        record = json.loads(stream.head.partition(b"\n")[0])
        lists = {name: len(value) for name, value in record.items() if isinstance(value, list)}
        return max(lists, key=lists.__getitem__, default=None)
    return None


def json_vectors(stream: Stream, field: str, limit: int) -> Iterator[Rows]:
    lines = (line for line in stream.lines() if line[1].strip())
    rows, records = None, list[dict[str, str]]()
    for number, line in islice(lines, limit):
        try:
            record: Any = json.loads(line)
            vector = np.array(record.pop(field), np.float32)
            rows = rows or Rows(stream.name, len(vector))
            rows.add([number], vector.reshape(1, rows.width))
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise InputError(
                f"Line {number:,} of “{stream.name}” is not a JSON record whose “{field}” is a "
                "list of as many numbers as the first line's."
            ) from error
        records.append(flat(record))
        if len(rows) % RECORDS_A_REPORT == 1:
            yield rows
    assert rows
    rows.has_more = next(lines, None) is not None
    headings = list(dict.fromkeys(name for record in records for name in record))[:MAX_COLUMNS]
    for place, name in enumerate(headings):
        cells = [record.get(name, "") for record in records]
        rows.columns.append(FileColumn(stream.name, place, name, cells))
    if not rows.columns:
        raise InputError(f"The records of “{stream.name}” have a vector, but no word or text.")
    rows.words, rows.vector = word_column(rows.columns), [FileColumn(stream.name, 0, field)]
    rows.files.append(decoded(rows.columns, stream, "JSON Lines", may_guess=False))
    yield rows
