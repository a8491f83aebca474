"""A long text or a long list, made short enough to stand in an address."""

import base64
import re
import string
import zlib
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from ...model.errors import InputError

LONGEST_ADDRESS = 8000
"""Proxies refuse more, and the room sends its address to every phone each second."""

_ALPHABET = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
_GAPS = re.compile(r"([g-z0-9_-]{0,5}[A-Za-f])*")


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


def unpack_rows(packed: str) -> list[int]:
    """Rising numbers, as static/map-region.js packs them: each is its gap from the one before.

    A gap is written in base 32, the highest digit first. Its last digit comes from the first half
    of the alphabet, and any others from the second.
    """
    if len(packed) > LONGEST_ADDRESS or not _GAPS.fullmatch(packed):
        raise InputError("The region in this address is cut short or damaged.")
    rows, row, gap = [], -1, 0
    for digit in map(_ALPHABET.index, packed):
        gap = gap * 32 + digit % 32
        if digit < 32:
            row, gap = row + gap + 1, 0
            rows.append(row)
    return rows


def pack_rows(rows: Iterable[int]) -> str:
    """The reverse of `unpack_rows`."""
    packed = ""
    for before, row in pairwise([-1, *sorted(set(rows))]):
        *higher, last = (int(digit, 32) for digit in np.base_repr(row - before - 1, 32))
        packed += "".join(_ALPHABET[32 + digit] for digit in higher) + _ALPHABET[last]
    return packed
