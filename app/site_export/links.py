"""Where an address of the app leads in a site."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from urllib.parse import quote_plus

from ..views.site import MAP, NEIGHBOURS
from .places import Place

ABOUT = "about.html"


@dataclass(frozen=True)
class Links:
    subjects: list[str]
    """The one that was exported comes first."""
    places: Collection[Place]
    words: Mapping[str, Collection[str]]
    """Those that can be looked up, by subject."""

    def file(self, place: Place) -> str:
        return "index.html" if place == Place(MAP, self.subjects[0]) else place.file

    def look_up(self, subject: str) -> str:
        return self.file(Place(NEIGHBOURS, subject))

    def to_word(self, subject: str, word: str) -> str | None:
        is_there = word in self.words.get(subject, ())
        return f"{self.look_up(subject)}?word={quote_plus(word)}" if is_there else None

    def to(self, place: Place | None) -> str | None:
        if place and place.word is not None:
            return self.to_word(place.subject, place.word)
        return self.file(place) if place and place in self.places else None

    def to_view(self, address: str) -> str | None:
        """For a menu, which should reach a view even where it cannot bring the settings along."""
        if (place := Place.at(address, self.subjects[0])) is None:
            return None
        others = (replace(place.opening, subject=it) for it in self.subjects)
        return next(filter(None, map(self.to, (place, place.opening, *others))), None)
