"""A long text, made short enough to stand in an address."""

import base64
import zlib

from ...model.errors import InputError

LONGEST_ADDRESS = 8000
"""Proxies refuse more, and the room sends its address to every phone each second."""


def pack(text: str) -> str:
    return base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode()


def unpack(packed: str, most_characters: int) -> str:
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(packed), 4 * most_characters)
        if unpacker.eof:
            return data.decode()
    except (ValueError, zlib.error):
        pass
    raise InputError("The text in this address is cut short or damaged. Paste it again.")
