"""The other experiments and spaces that a page can offer."""

from collections.abc import Iterable
from functools import lru_cache

from ...model.storage.library import (
    EVERYDAY,
    MELVILLE,
    SCHOOL_FACTS,
    SHIPPED,
    SHIPPED_SPACES,
    Library,
)
from ...model.text.user_input import row_of

_TITLES = {
    SHIPPED[0]: "Small model, four novels",
    SHIPPED[1]: "Small model, trained better",
    EVERYDAY: "GPT-2, everyday words",
    MELVILLE: "Small model, Moby-Dick",
    SCHOOL_FACTS: "School facts",
}
"""What each shipped thing is. Users' own work keeps the name that they gave it."""


class Listings:
    def __init__(self, library: Library, stamp: int, chosen: str) -> None:
        self._library = library
        self.experiments, self.spaces, self.sets = _names(library, stamp)
        self.everyday, self.school_facts = _shipped_names(library, stamp)
        self.can_offer_everyday = chosen != self.everyday and self.everyday in self.spaces

    def title(self, name: str) -> str:
        return (self.experiments | self.spaces | self.sets).get(name, name)

    def everyday_has(self, words: Iterable[str]) -> bool:
        if not self.can_offer_everyday:
            return False
        known = self._library.space(self.everyday).word_list
        return all(row_of(word, known) is not None for word in words)


@lru_cache(4)
def _names(library: Library, stamp: int) -> tuple[dict[str, str], ...]:
    """The experiments, spaces of words and sets of sentences that open, each with its title."""
    titles = {
        library.name_of_shipped(name) if name in SHIPPED_SPACES else name: title
        for name, title in _TITLES.items()
    }
    spaces = [entry for entry in library.space_entries() if not entry.unreadable]
    groups = (
        [entry.name for entry in library.entries() if not entry.unreadable],
        [entry.name for entry in spaces if not entry.is_sentences],
        [entry.name for entry in spaces if entry.is_sentences],
    )
    return tuple({name: titles.get(name, name) for name in names} for names in groups)


@lru_cache(4)
def _shipped_names(library: Library, stamp: int) -> tuple[str, str]:
    return library.name_of_shipped(EVERYDAY), library.name_of_shipped(SCHOOL_FACTS)
