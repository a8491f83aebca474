"""The rows of a table that was saved as JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..errors import InputError
from .documents import Document
from .table_rows import TOP_ROWS, TableRows, all_of, as_shown, described

_BETWEEN_VALUES = re.compile(r"[\s,]*")
_START = re.compile(r'\s*(\[\s*|\[?\s*\{\s*)"')


def is_json(document: Document) -> bool:
    is_named = document.name.lower().endswith((".json", ".jsonl", ".ndjson"))
    return is_named or bool(_START.match(document.text) and document.text.rstrip()[-1] in "]}")


def json_rows(document: Document) -> TableRows:
    """A record on each line, or one value that holds them all."""
    values = all_of(enumerate(_values(document), 1), document.name)
    if len(values) == 1:
        values = all_of(enumerate(_records_in(values[0][1]), 1), document.name)
    file = described(document, "JSON")
    if all(isinstance(value, list) for _, value in values):
        return TableRows(file, [(at, [*map(as_shown, cells)]) for at, cells in values], "record")
    records = [(at, flat(value)) for at, value in values]
    headings = list(dict.fromkeys(name for _, record in records for name in record))[:TOP_ROWS]
    rows = [(at, [record.get(name, "") for name in headings]) for at, record in records]
    return TableRows(file, rows, "record", headings)


def _values(document: Document) -> Iterator[Any]:
    text, decoder, done = document.text, json.JSONDecoder(strict=False), 0
    while (gap := _BETWEEN_VALUES.match(text, done)) and gap.end() < len(text):
        try:
            value, done = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", text.count("\n", 0, gap.end()) + 1)
            raise InputError(f"Line {line:,} of “{document.name}” is not valid JSON.") from error
        yield value


def _records_in(whole: Any) -> list[Any]:
    """A list of them, an object of columns as pandas writes, or an object around such a list."""
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) else [whole]
    parts = {
        name: dict(enumerate(part)) if isinstance(part, list) else part
        for name, part in whole.items()
        if isinstance(part, list | dict)
    }
    longest = max(parts.values(), key=len, default={})
    if any(isinstance(record, list | dict) for record in longest.values()):
        return list(longest.values())
    columns = {name: part for name, part in parts.items() if part.keys() == longest.keys()}
    return [{name: cells[row] for name, cells in columns.items()} for row in longest] or [whole]


def flat(record: object) -> dict[str, str]:
    """The fields of an object inside it get names such as meta.topic."""
    cells: dict[str, str] = {}
    for name, value in (record if isinstance(record, dict) else {"text": record}).items():
        if isinstance(value, dict):
            cells |= {f"{name}.{inner}": as_shown(part) for inner, part in value.items()}
        else:
            cells[name] = as_shown(value)
    return cells
