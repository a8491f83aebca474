"""The other experiments and spaces that a page can offer."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from ...model.storage.library import (
    EVERYDAY,
    MELVILLE,
    SCHOOL_FACTS,
    SHIPPED,
    SHIPPED_SPACES,
    Library,
)
from ...model.storage.vocabularies import MOST_REMEMBERED, stored_vocabulary
from ...model.text.user_input import row_of

_TITLES = {
    SHIPPED[0]: "Small model",
    SHIPPED[1]: "Better small model",
    EVERYDAY: "GPT-2's words",
    MELVILLE: "Moby-Dick model",
    SCHOOL_FACTS: "School facts",
}
"""Short enough for a phone's masthead. Users' own work keeps the name that they gave it."""
MOST_NUMBERS_SEARCHED = 10_000_000
"""A larger space is too slow to open just to see whether it has a word."""


class Listings:
    def __init__(self, library: Library, stamp: int, chosen: str) -> None:
        self._library, self._stamp, self._chosen = library, stamp, chosen
        self.experiments, self.spaces, self.sets = _names(library, stamp)
        self.everyday, self.school_facts = _shipped_names(library, stamp)
        self.can_offer_everyday = chosen != self.everyday and self.everyday in self.spaces

    @property
    def offered(self) -> tuple[object, ...]:
        """The picker's experiments, spaces and choice, in a form that can be a cache's key."""
        return tuple(self.experiments.items()), tuple(self.spaces.items()), self._chosen

    def title(self, name: str) -> str:
        return (self.experiments | self.spaces | self.sets).get(name, name)

    def knowing(self, words: Collection[str], besides: Collection[str] = ()) -> str | None:
        """The best other experiment or space that has all of these words."""
        searched = _searched(self._library, self._stamp)
        others = (name for name in searched if name not in (self._chosen, *besides))
        return next((name for name in others if self._has(name, words)), None)

    def everyday_has(self, words: Iterable[str]) -> bool:
        return self.can_offer_everyday and self._has(self.everyday, words)

    def naming(self, name: str) -> dict[str, str]:
        """The parameter by which an address names this experiment or space."""
        return {"experiment" if name in self.experiments else "space": name}

    def _has(self, name: str, words: Iterable[str]) -> bool:
        known = stored_vocabulary(self._library.folder(name))
        return all(row_of(word, known) is not None for word in words)


@lru_cache(4)
def _searched(library: Library, stamp: int) -> list[str]:
    """Where to look for a word: `everyday`, the other shipped ones, then users' newest work."""
    experiments, spaces, _ = _names(library, stamp)
    everyday, _ = _shipped_names(library, stamp)
    small = [
        entry
        for entry in library.every_entry()
        if entry.name in experiments | spaces
        and entry.words * entry.dimensions <= MOST_NUMBERS_SEARCHED
    ]
    own = (entry for entry in small if not entry.shipped)
    newest = sorted(own, key=lambda entry: entry.created or "", reverse=True)
    shipped = (entry.name for entry in small if entry.shipped)
    names = [*sorted(shipped, key=lambda name: name != everyday), *(entry.name for entry in newest)]
    return names[:MOST_REMEMBERED]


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
