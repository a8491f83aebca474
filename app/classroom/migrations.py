"""Stored lessons and saved rooms can name pages that have been deleted.

Such an address is rewritten in memory, to show the same thing on the page that took its place.
"""

from collections.abc import Callable
from contextlib import suppress
from urllib.parse import parse_qs, urlencode

from ...model.errors import WordlensError
from ...model.results.axis import example_axes
from ...model.storage.library import DEFAULT_EXPERIMENT, EVERYDAY, Library
from ...model.text.user_input import row_of
from ..views.declaration import COMMON_PARTS, Query, subject_named
from ..views.parameters import BACK, MARKED_WORD
from ..views.site import AXIS, MAP, QUESTION


def migrated(address: str, library: Library, experiment: str = DEFAULT_EXPERIMENT) -> str:
    """The address as it is written today. `experiment` is what it shows if it names nothing."""
    path, _, asked = address.partition("#")[0].strip().partition("?")
    if path not in _SUCCESSORS:
        return address
    new_path, new_query = _SUCCESSORS[path]
    query = new_query(parse_qs(asked), library, experiment)
    return f"{new_path}?{urlencode(query, doseq=True, safe=',')}"


def migrated_place(place: str, library: Library) -> str:
    """A room's address. That of a question also says which page the class goes back to."""
    path, _, asked = place.partition("?")
    if path != QUESTION.path:
        return migrated(place, library)
    query = parse_qs(asked)
    query[BACK.name] = [migrated(back, library) for back in query.get(BACK.name, ())]
    return f"{path}?{urlencode(query, doseq=True)}"


def _axis_query(query: Query, library: Library, experiment: str) -> Query:
    """The old page opened on an example without words of its own, and laid out every word."""
    defaults = {"words": [" "]}  # a lesson drops a blank value, but keeps a space
    with suppress(WordlensError):  # the page will say why the space cannot be opened
        space = library.space(subject_named(query) or experiment)
        examples = list(example_axes(space.word_list).values())
        opening = next((example for example in examples if not example.words), examples[0])
        defaults |= {"start": [opening.start], "end": [opening.end]}
    return {**defaults, **query}


def _everyday_map_query(query: Query, library: Library, experiment: str) -> Query:
    """The old page always showed its maps and measures, and its only part was the search form.

    Its other parameters meant nothing outside the lab, or were ignored, so they are dropped.
    """
    everyday, word = library.name_of_shipped(EVERYDAY), MARKED_WORD.read(query)
    kept = {"space": [everyday]}
    if row_of(word, library.space(everyday).word_list) is not None:
        kept["word"] = [word]
    if "show" in query:
        parts = (part.strip() for part in query["show"][-1].split(","))
        common = [part for part in parts if part in COMMON_PARTS]
        kept["show"] = [",".join(["maps", "measures", *common])]
    return kept


_SUCCESSORS: dict[str, tuple[str, Callable[[Query, Library, str], Query]]] = {
    "/evidence/axis": (AXIS.path, _axis_query),
    "/lab/classes": (MAP.path, _everyday_map_query),
}
