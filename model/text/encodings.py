"""The encodings that a person can name, and the guess that is made when they name none."""

import codecs
import re
from contextlib import suppress
from itertools import islice

from ..errors import InputError

ENCODINGS = {
    "utf-8": "any language",
    "utf-16-le": "any language",
    "utf-16-be": "any language",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1252": "Western European",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "windows-1258": "Vietnamese",
    "koi8-r": "Russian",
    "koi8-u": "Ukrainian",
    "iso-8859-1": "Western European",
    "iso-8859-2": "Central European",
    "iso-8859-5": "Cyrillic",
    "iso-8859-7": "Greek",
    "iso-8859-9": "Turkish",
    "iso-8859-15": "Western European",
    "mac-roman": "Western European",
    "cp437": "DOS, English",
    "cp850": "DOS, Western European",
    "cp866": "DOS, Cyrillic",
    "cp949": "Korean",
    "cp932": "Japanese",
    "gb18030": "Chinese",
}
LEAST_CONFIDENCE = 0.05
"""chardet gives prose about 0.2 or more in its true encoding, and a list of words 0.1."""

_COMMONEST = ("windows-1252", "windows-1250", "windows-1251", "koi8-r", "mac-roman")
_NAMES = {codecs.lookup(name).name: name for name in ENCODINGS}
# Browsers read the two ISO encodings as the Windows ones, which add œ and curly quotes.
_READ_AS = {"ascii": "utf-8", "iso-8859-1": "windows-1252", "iso-8859-9": "windows-1254"}
# Without a byte-order mark, UTF-16's order is a toss-up. The rest are too rare to be right.
_NEVER_GUESSED = ["utf-16-le", "utf-16-be", "utf-7", "hz", "hp-roman8", "mac-latin2"]
_NOT_ASCII = re.compile(rb"\w?[\x80-\xff]{1,40}\w?")


def decoded_text(data: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding that it was read in."""
    if encoding:
        return _read_as(data, listed_encoding(encoding))
    import chardet

    # Its statistics are of prose, so a table's capitals and separators would count against it.
    as_prose = data.lower().translate(bytes.maketrans(b",;\t\r\n", b"     "))
    guess = chardet.detect(
        as_prose, max_bytes=len(data) + 1, exclude_encodings=_NEVER_GUESSED, prefer_superset=False
    )
    if guess["encoding"] is None:
        raise InputError(f"“{name}” holds binary data, not text. Save it as plain text (UTF-8).")
    codec = codecs.lookup(guess["encoding"]).name
    text, used = _read_as(data, _NAMES.get(codec, codec))
    if guess["confidence"] < LEAST_CONFIDENCE or (not used.startswith("utf") and _is_garbled(data)):
        others = ", ".join(f"{other} ({ENCODINGS[other]})" for other in _COMMONEST)
        raise InputError(
            f"“{name}” is not valid UTF-8, and its encoding cannot be worked out. Name its "
            "encoding, and try utf-8 first, since one stray byte is enough to cause this. "
            f"Others to choose from include {others}."
        )
    return text, used


def _read_as(data: bytes, encoding: str) -> tuple[str, str]:
    used = _READ_AS.get(encoding, encoding)
    return data.decode(used, errors="replace").removeprefix("\ufeff"), used


def _is_garbled(data: bytes) -> bool:
    """After one stray byte, chardet can be sure of a wrong guess. ftfy knows Ã© for é."""
    from ftfy import fix_encoding

    found = islice(_NOT_ASCII.finditer(data), 1000)
    sample = [piece[0].decode("sloppy-windows-1252") for piece in found]
    return sum(len(fix_encoding(piece)) < len(piece) for piece in sample) > len(sample) / 4


def listed_encoding(asked: str) -> str:
    """Any name that Python knows for one of them will do, such as cp1251 or latin-1."""
    with suppress(LookupError, ValueError):
        return _NAMES[codecs.lookup(asked).name]
    raise InputError(f"“{asked[:40]}” is not one of the encodings: {', '.join(ENCODINGS)}.")


def encoding_title(name: str) -> str:
    return name.capitalize() if name.startswith(("windows", "mac")) else name.upper()
