"""Records of figures that ship in `artifacts/`, by name. They are gzipped to fit its budget."""

import gzip
from typing import Any, TypeVar

from .atomic_files import ARTIFACTS, RecordKind, write_through

FORMAT = 1
SUFFIX = ".json.gz"
ShippedRecord = TypeVar("ShippedRecord")

_read: dict[str, Any] = {}


def write_shipped(name: str, record: object) -> None:
    content = RecordKind(type(record), FORMAT).json(record)
    write_through(ARTIFACTS / f"{name}{SUFFIX}", gzip.compress(content, mtime=0))


def read_shipped(name: str, shape: type[ShippedRecord]) -> ShippedRecord:
    if name not in _read:
        _read[name] = RecordKind(shape, FORMAT).read(ARTIFACTS / f"{name}{SUFFIX}", gzip.decompress)
    record: ShippedRecord = _read[name]
    return record
