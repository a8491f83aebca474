"""Records of figures that ship in `artifacts/`, by name."""

from typing import Any, TypeVar

from .atomic_files import ARTIFACTS, RecordKind, write_through

FORMAT = 1
Record = TypeVar("Record")

_read: dict[str, Any] = {}


def write_shipped(name: str, record: object) -> None:
    write_through(ARTIFACTS / f"{name}.json", RecordKind(type(record), FORMAT).json(record))


def read_shipped(name: str, shape: type[Record]) -> Record:
    if name not in _read:
        _read[name] = RecordKind(shape, FORMAT).read(ARTIFACTS / f"{name}.json")
    record: Record = _read[name]
    return record
