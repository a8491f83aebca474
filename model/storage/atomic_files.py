"""Stored files: JSON with a format version, and writes that happen whole or not at all."""

import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from filelock import FileLock
from pydantic import TypeAdapter
from safetensors import SafetensorError

from ..errors import StorageError

PARTIAL = ".partial"
ROOM_TO_SAVE = 20_000_000
"""In bytes: about one trained experiment."""
WAITS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1)
"""In seconds, between tries at a file that another program holds."""
ARTIFACTS = Path(__file__).resolve().parents[2] / "artifacts"

T = TypeVar("T")


class RecordKind(Generic[T]):
    """Each kind has its own format number, so a change to one makes no other unreadable."""

    def __init__(self, shape: type[T], format: int) -> None:
        self._adapter, self.format = TypeAdapter(shape), format

    def json(self, record: T, format: int | None = None) -> bytes:
        """A record that uses nothing new can name an older `format`, so older versions open it."""
        fields = self._adapter.dump_python(record, mode="json")
        content = {"format": format or self.format, **fields}
        return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()

    def read(self, path: Path, unpack: Callable[[bytes], bytes] = bytes) -> T:
        with reading(path):
            return self.parse(unpack(path.read_bytes()), path.name)

    def parse(self, data: bytes, file: str) -> T:
        with reading(Path(file)):
            content = json.loads(data)
            if content["format"] > self.format:
                raise StorageError(
                    f"{file} is in format {content['format']}, from a newer Wordlens; "
                    f"this one reads format {self.format}."
                )
            return self._adapter.validate_python(content)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns whatever a damaged file provokes into one error that names the file."""
    try:
        yield
    except OSError as error:
        cause = "is missing" if isinstance(error, FileNotFoundError) else "cannot be read"
        raise StorageError(f"{path.name} {cause}.") from error
    except (ValueError, LookupError, TypeError, RecursionError, SafetensorError) as error:
        raise StorageError(f"{path.name} is cut short or damaged.") from error


@contextmanager
def changing(folder: Path) -> Iterator[Path]:
    """Lock a folder against other writers, and give a scratch path in it that never outlasts them.

    Work is built at the scratch path and renamed into place. What a killed writer left there is
    invisible to readers, and goes at the next change.
    """
    scratch = folder / PARTIAL
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            remove(scratch)
            try:
                yield scratch
            finally:
                with suppress(OSError):  # the change stands, and the next one tries again
                    remove(scratch)
    except OSError as error:
        raise refusal("Nothing was saved or changed", error) from error


def refusal(what: str, error: OSError) -> StorageError:
    return StorageError(f"{what}: {(error.strerror or str(error)).rstrip('.')}.")


def check_room(folder: Path) -> None:
    """Whether work could be saved in it, without making it. Better known before the work."""
    what = "Nothing can be saved in the home folder"
    try:
        there = next(path for path in (folder, *folder.parents) if path.exists())
        tempfile.TemporaryFile(dir=there).close()
        free = shutil.disk_usage(there).free
    except OSError as error:
        raise refusal(what, error) from error
    if free < ROOM_TO_SAVE:
        raise StorageError(f"{what}: its disk has only {free // 10**6} MB free.")


def write_through(path: Path, data: bytes) -> None:
    """Write to the disk itself, so that a rename afterwards never exposes an empty file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def write_export(folder: Path, files: Mapping[str, Iterable[bytes]]) -> None:
    """No older file is touched until all the new ones are whole, or the two could be mixed."""
    scratches = {name: folder / f".{name}{PARTIAL}" for name in files}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, scratch in scratches.items():
            with scratch.open("wb") as file:
                file.writelines(files[name])
        for name, scratch in scratches.items():
            move(scratch, folder / name)
    except OSError as error:
        raise refusal(f"Cannot write to “{folder}”", error) from error
    finally:
        for scratch in scratches.values():
            with suppress(OSError):
                remove(scratch)


def move(path: Path, to: Path) -> None:
    """A file takes the place of an older one. A folder never does."""
    _patiently(partial(path.rename if path.is_dir() else path.replace, to))


def bring_in(folder: Path, to: Path) -> None:
    """Move a folder of files from what may be another disk, and write them through."""
    shutil.move(folder, to)
    for path in to.iterdir():
        flush(path)


def flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def remove(path: Path) -> None:
    _patiently(lambda: shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True))


def _patiently(change: Callable[[], object]) -> None:
    """Windows refuses to move or remove a file while a virus scanner or an indexer reads it."""
    for seconds in WAITS:
        with suppress(PermissionError):
            change()
            return
        time.sleep(seconds)
    change()
