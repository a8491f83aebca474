"""Which label sets a stored folder uses, so that they go with their last user and no sooner."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..errors import StorageError
from . import experiment_format, space_format
from .atomic_files import changing, reading, remove
from .safe_names import is_file_name

_KEY_IN = {
    experiment_format.MANIFEST: ("provenance", "corpus_hash"),
    "corpus.json": ("hash",),
    space_format.MANIFEST: ("key",),
}


def label_key(folder: Path) -> str | None:
    """It reads as little as it can, since an unreadable experiment keeps its label sets too."""
    for name, fields in _KEY_IN.items():
        with suppress(StorageError), reading(folder / name):
            found = json.loads((folder / name).read_bytes())
            for field in fields:
                found = found[field]
            if is_file_name(found):
                return str(found)
    return None


def remove_if_unused(labels: Path, folders: Iterable[Path]) -> None:
    """Remove a key's label sets, unless one of these folders has that key or may have it.

    `folders` is read under the lock, so that something which is saved meanwhile keeps its sets.
    """
    if not labels.is_dir():
        return
    with suppress(StorageError), changing(labels):  # the deletion stands, even if its sets stay
        if any(label_key(folder) in (labels.name, None) for folder in folders):
            return
        for file in labels.glob("[!.]*"):
            remove(file)
    with suppress(OSError):  # a set that has just been added keeps the folder
        (labels / ".lock").unlink(missing_ok=True)
        labels.rmdir()
