"""Where an address of the app leads in a site."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from urllib.parse import quote_plus

from ..views.site import MAP, NEIGHBOURS
from .locations import Location

ABOUT = "about.html"


@dataclass(frozen=True)
class SiteLinks:
    subjects: list[str]
    """The one that was exported comes first."""
    locations: Collection[Location]
    words: Mapping[str, Collection[str]]
    """Those that can be looked up, by subject."""

    def file(self, location: Location) -> str:
        return "index.html" if location == Location(MAP, self.subjects[0]) else location.file

    def to(self, location: Location | None) -> str | None:
        if location and location.word is not None:
            is_there = location.word in self.words.get(location.subject, ())
            look_up = Location(NEIGHBOURS, location.subject).file
            return f"{look_up}?word={quote_plus(location.word)}" if is_there else None
        return self.file(location) if location and location in self.locations else None

    def to_view(self, address: str) -> str | None:
        """For a menu, which should reach a view even where it cannot bring the settings along."""
        if (location := Location.at(address, self.subjects[0])) is None:
            return None
        subjects = (location.subject, *self.subjects)
        openings = (Location(location.view, subject, location.lesson) for subject in subjects)
        return next(filter(None, map(self.to, (location, *openings))), None)
