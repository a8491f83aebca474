"""Which way a text is read."""

from collections.abc import Iterable
from unicodedata import bidirectional


def is_right_to_left(pieces: Iterable[str]) -> bool:
    """By its first letter, as a browser decides it for `dir="auto"`."""
    kinds = (bidirectional(character) for piece in pieces for character in piece)
    return next((kind for kind in kinds if kind in ("L", "R", "AL")), "L") != "L"
