"""Records of figures that ship in `artifacts/`, by name."""

from typing import Any, TypeVar

from pydantic import TypeAdapter

from .atomic_files import ARTIFACTS, read_json, to_json, write_through

Record = TypeVar("Record")

_read: dict[str, Any] = {}


def write_shipped(name: str, record: object) -> None:
    write_through(ARTIFACTS / f"{name}.json", to_json(record))


def read_shipped(name: str, shape: type[Record]) -> Record:
    if name not in _read:
        _read[name] = read_json(ARTIFACTS / f"{name}.json", TypeAdapter(shape))
    record: Record = _read[name]
    return record
