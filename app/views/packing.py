"""A long text, made short enough to stand in an address."""

import base64
import zlib

from ...model.errors import InputError

MOST_CHARACTERS = 30_000
"""The server reads a request's first 64 kB as its head, and refuses more."""


def pack(text: str) -> str:
    packed = base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode()
    if len(packed) > MOST_CHARACTERS:
        raise InputError(
            f"Even packed, that is {len(packed):,} characters, and a page's address holds "
            f"{MOST_CHARACTERS:,}. Leave out its longest lists, or send it to the API."
        )
    return packed


def unpack(packed: str, most_characters: int) -> str:
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(packed), 4 * most_characters)
        if unpacker.eof:
            return data.decode()
    except (ValueError, zlib.error):
        pass
    raise InputError("The text in this address is cut short or damaged. Paste it again.")
