"""Whether one of a model's files is whole. A full disk or an interrupted copy cuts files short."""

import hashlib
import json
import re
from functools import lru_cache
from pathlib import Path

from safetensors import SafetensorError, safe_open

CHECKSUM = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def is_damaged(file: Path) -> bool:
    """Pages ask this often, so a file is read again only once it has changed."""
    try:
        status = file.stat()
        return not _is_whole(file, (status.st_ino, status.st_size, status.st_mtime_ns))
    except OSError:
        return file.is_file()  # one that is absent is missing, and not damaged


@lru_cache(maxsize=1024)
def _is_whole(file: Path, version: tuple[int, ...]) -> bool:
    try:
        if file.suffix == ".safetensors":
            # Opening it compares the file's length with its header, and reads no weights.
            with safe_open(file, "numpy"):
                return True
        if file.suffix == ".json":
            kind = list if file.name == "modules.json" else dict
            return isinstance(json.loads(file.read_bytes()), kind)
    except (SafetensorError, ValueError):
        return False
    return _matches_checksum(file)


def _matches_checksum(file: Path) -> bool:
    """A list of tokens has no end to look for, but the cache links it to a file named by its hash.

    That is Git's hash or a SHA-256 from Hugging Face, and may be a plain SHA-1 from a mirror.
    """
    content, name = file.read_bytes(), file.resolve().name
    if not CHECKSUM.fullmatch(name):
        return bool(content)
    as_in_git = b"blob %d\0%b" % (len(content), content)
    hashes = (hashlib.sha1(as_in_git), hashlib.sha256(content), hashlib.sha1(content))
    return name in (found.hexdigest() for found in hashes)
