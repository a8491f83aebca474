"""Tells whether files have changed, so that a cache never outlives what it was made from."""

import os
from pathlib import Path

Stamp = tuple[object, ...]


def file_stamp(file: Path | os.DirEntry[str]) -> Stamp:
    """A copy can keep a file's time of writing, but not its time of change."""
    stat = file.stat()
    return file.name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def folder_stamp(folder: Path | os.DirEntry[str], depth: int = 1) -> Stamp:
    """Changes whenever anything in it does, this many levels down."""
    try:
        with os.scandir(folder) as inside:
            return tuple(_stamp(entry, depth - 1) for entry in inside)
    except OSError:
        return ()  # reading it will say what is wrong


def _stamp(entry: os.DirEntry[str], depth: int) -> Stamp:
    try:
        return file_stamp(entry), folder_stamp(entry, depth) if depth and entry.is_dir() else ()
    except OSError:  # a broken link, or a file that has just gone, must not hide the others
        return (entry.name,)
