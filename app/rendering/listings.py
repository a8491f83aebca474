"""The names that a page's pickers offer."""

from dataclasses import dataclass
from functools import lru_cache

from ...model.storage.library import EVERYDAY, Library


@dataclass(frozen=True, eq=False)
class Listings:
    """Those that can be opened, each under its own name as a title."""

    experiments: dict[str, str]
    spaces: dict[str, str]
    everyday: str
    """The name of the shipped space, which gives way to a user's work."""


@lru_cache(4)
def listings(library: Library, stamp: int) -> Listings:
    return Listings(
        {it.name: it.name for it in library.entries() if not it.unreadable},
        {it.name: it.name for it in library.space_entries() if not it.unreadable},
        library.name_of_shipped(EVERYDAY),
    )
