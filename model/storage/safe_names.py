"""Which names an experiment may have: those that are safe as a folder on every system."""

from pathlib import Path

import regex

from ..errors import InputError
from ..text.tokens import composed

MAX_NAME = 60
_MAX_FILE_NAME_BYTES = 230
"""File systems take 255, and a label set's name gains a number and an ending."""

_ALLOWED = regex.compile(r"[\p{L}\d]([\p{L}\p{M}\d _.-]*[\p{L}\p{M}\d])?")
_RESERVED = regex.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", regex.IGNORECASE)
_FILE_NAME = regex.compile(r'(?!\.)[^/\\:*?"<>|\p{Cc}\p{Cf}\p{Surrogate}]+')
_NOT_TEXT = regex.compile(r"\p{Surrogate}")


def checked_name(asked: str) -> str:
    name = composed(asked.strip())
    if not name:
        raise InputError("Give it a name.")
    if len(name) > MAX_NAME:
        raise InputError(f"A name may have {MAX_NAME} characters at most.")
    if not _ALLOWED.fullmatch(name):
        raise InputError(
            f"“{name}” cannot be a name. Use letters, digits, spaces, dots, - and _, "
            "and begin and end with a letter or a digit."
        )
    if _RESERVED.fullmatch(name):
        raise InputError(f"“{name}” cannot be a name, because Windows reserves it.")
    return name


def usable_name(text: str, otherwise: str) -> str:
    """The nearest to it that `checked_name` takes, with room for a number after it."""
    try:
        return checked_name(regex.sub(r"[^\w. -]+", "-", text)[: MAX_NAME - 5].strip("._- "))
    except InputError:
        return otherwise


def is_file_name(name: str) -> bool:
    """Whether, joined to a folder on any system, it names something visible directly inside."""
    return bool(_FILE_NAME.fullmatch(name)) and len(name.encode()) <= _MAX_FILE_NAME_BYTES


def folded(name: str) -> str:
    """Equal for two names that some file system would take for one."""
    return composed(name).casefold()


def listed(folder: Path, pattern: str) -> list[Path]:
    """Leaves out hidden files, and names that are not valid text, which no page could show."""
    return sorted(path for path in folder.glob(f"[!.]{pattern}") if not _NOT_TEXT.search(path.name))
