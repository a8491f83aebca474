"""Folders in the home folder for an upload, or for a bundle that is being unpacked.

Each has a lock beside it, which its process holds. So one whose lock is free was left by a
process that was killed, and whichever comes next can remove it.
"""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = ".upload-"

_held: dict[Path, FileLock] = {}


def new_work_folder(home: Path) -> Path:
    folder = home / f"{_PREFIX}{secrets.token_hex(6)}"
    home.mkdir(parents=True, exist_ok=True)
    _hold(folder)  # first, so that the folder is never seen without its lock
    try:
        folder.mkdir(mode=0o700)
    except OSError:
        discard_work_folder(folder)
        raise
    return folder


@contextmanager
def work_folder(home: Path) -> Iterator[Path]:
    """If the work stores nothing, a home folder that was made for it goes too."""
    had_home, folder = home.exists(), new_work_folder(home)
    try:
        yield folder
    finally:
        discard_work_folder(folder)
        if not had_home:
            with suppress(OSError):  # only an empty folder can be removed
                home.rmdir()


def discard_work_folder(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if lock := _held.pop(folder, None):
        lock.release()
    with suppress(OSError):
        _lock_file(folder).unlink()


def discard_abandoned(home: Path) -> None:
    for folder in {path.with_suffix("") for path in home.glob(f"{_PREFIX}*")}:
        with suppress(OSError):  # waiting for a lock that is held times out, which is an OSError
            _hold(folder)
            discard_work_folder(folder)


def _hold(folder: Path) -> None:
    lock = FileLock(_lock_file(folder), timeout=0, thread_local=False)
    lock.acquire()
    _held[folder] = lock


def _lock_file(folder: Path) -> Path:
    return folder.with_suffix(".lock")
