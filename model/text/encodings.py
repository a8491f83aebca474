"""The encodings that a person can name, where the guess is wrong."""

import codecs
from contextlib import suppress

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
}


def listed_encoding(asked: str) -> str:
    """Any name that Python knows for one of them will do, such as cp1251 or latin-1."""
    with suppress(LookupError, ValueError):
        return {codecs.lookup(it).name: it for it in ENCODINGS}[codecs.lookup(asked).name]
    raise InputError(f"“{asked[:40]}” is not one of the encodings: {', '.join(ENCODINGS)}.")


def encoding_title(name: str) -> str:
    return name.capitalize() if name.startswith(("windows", "mac")) else name.upper()
