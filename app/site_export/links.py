"""Where an address of the app leads in a site."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qs, quote_plus, urlsplit

from ..views.declaration import subject_named
from ..views.site import MAP, NEIGHBOURS
from .locations import Locate, Location

ABOUT = "about.html"


def word_address(subject: str, word: str) -> str:
    return f"{Location(NEIGHBOURS, subject).file}?word={quote_plus(word)}"


@dataclass(frozen=True)
class SiteLinks:
    locate: Locate
    subjects: list[str]
    """The one that was exported comes first."""
    locations: Collection[Location]
    words: Mapping[str, Collection[str]]
    """Those that can be looked up, by subject."""
    _found: dict[tuple[str, bool], str | None] = field(default_factory=dict)

    def file(self, location: Location) -> str:
        return "index.html" if location == Location(MAP, self.subjects[0]) else location.file

    def to(self, location: Location | None) -> str | None:
        if location and location.word is not None:
            is_there = location.word in self.words.get(location.subject, ())
            return word_address(location.subject, location.word) if is_there else None
        return self.file(location) if location and location in self.locations else None

    def to_address(self, address: str, in_menu: bool = False) -> str | None:
        """A menu's link reaches its view even where it cannot bring the settings along."""
        if (address, in_menu) not in self._found:  # the same addresses are on many pages
            page, mark, anchor = address.partition("#")
            file = self._to_view(page) if in_menu else self.to(self.locate(page))
            self._found[address, in_menu] = file and file + mark + anchor
        return self._found[address, in_menu]

    def _to_view(self, address: str) -> str | None:
        if (location := self.locate(address)) is None:
            return None
        view = location.view
        is_chosen = view.opens_on_everyday or subject_named(parse_qs(urlsplit(address).query))
        if view.picks_experiment and not is_chosen:
            location = replace(location, subject=self.subjects[0])
        subjects = (location.subject, *self.subjects)
        openings = (Location(view, subject, location.lesson) for subject in subjects)
        return next(filter(None, map(self.to, (location, *openings))), None)
