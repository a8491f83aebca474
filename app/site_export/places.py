"""The old names, until word_packs.py uses the new."""

from .locations import Location as Place
from .locations import file_stem

__all__ = ["Place", "file_stem"]
