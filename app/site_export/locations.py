"""The addresses of a site: one spelling for each, and the file that holds it."""

import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import parse_qs, urlencode

from ...model.errors import WordlensError
from ...model.results.inputs import WORD
from ...model.storage.library import SHIPPED_ONLY, Library
from ..classroom.lesson_file import Lesson
from ..classroom.lesson_folders import open_lesson
from ..rendering.links import UNSET, with_changes
from ..views import parameters
from ..views.declaration import EXPERIMENT, LABELS, Parameter, Query, View, view_at
from ..views.parameters import STATE
from ..views.site import EXPORTED, NEIGHBOURS, SCREEN


@dataclass(frozen=True)
class Location:
    view: View
    subject: str = ""
    """The experiment or space, for a view that shows one."""
    lesson: str = ""
    settings: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @classmethod
    def at(cls, address: str, library: Library = SHIPPED_ONLY) -> "Location | None":
        """None if no site has that view."""
        if (found := view_at(address, EXPORTED)) is None:
            return None
        view, lesson, query = found
        taken = [*view.parameters, *[LABELS] * (LABELS.name in EXPORTED[view])]
        try:
            if view is SCREEN and STATE.read(query):
                query = _with_fewest_changes(query, open_lesson(library, lesson))
            subject = view.subject(query, library) if view.picks_experiment else ""
            changed = _differing(taken, {}, query)
        except WordlensError:
            return None
        return cls(view, subject, lesson, tuple((name, tuple(query[name])) for name in changed))

    @property
    def query(self) -> Query:
        subject = {EXPERIMENT.name: [self.subject]} if self.subject else {}
        return {**subject, **dict(self.settings)}

    def asked(self, library: Library) -> Query:
        """Leaves out a subject that the view opens on anyway. The menu then does not take it
        along, and so opens each other view at its best."""
        settings = dict(self.settings)
        return settings if self.view.subject(settings, library) == self.subject else self.query

    @property
    def word(self) -> str | None:
        """The word, if this is one word's page. Such a page is looked up, and has no file."""
        is_lone = self.view is NEIGHBOURS and [name for name, _ in self.settings] == [WORD.name]
        return WORD.read(self.query) if is_lone else None

    @cached_property
    def file(self) -> str:
        path = self.view.path.format(name=self.lesson)
        return f"{file_stem(path.strip('/') or 'map', (path, self.query))}.html"


Locate = Callable[[str], Location | None]
"""`Location.at` for one export, remembering its answers: most addresses are on many pages."""


def _with_fewest_changes(query: Query, lesson: Lesson) -> Query:
    """One spelling for a screen whose view has been changed, whatever the way there.

    It forgets which guess was made, or each guess would need every such page again.
    """
    screen = lesson.screen[parameters.SCREEN.read(query) - 1]
    view, before = screen.declared, lesson.query_of(screen, parameters.OWN_SENTENCE.read(query))
    after = with_changes(view, before, parse_qs(STATE.read(query), keep_blank_values=True))
    changed = _differing(view.takes.values(), before, after)
    state = {name: after[name] for name in changed if name in after}
    state[UNSET] = [name for name in changed if name not in after]
    guess = {parameters.GUESS.name: ["-1"]} if screen.options else {}
    return {**query, **guess, STATE.name: [urlencode(state, doseq=True)]}


def _differing(taken: Iterable[Parameter[Any]], one: Query, other: Query) -> list[str]:
    """The names of those that have another value, and not just another spelling."""
    respelt = (field for field in taken if one.get(field.name) != other.get(field.name))
    return [field.name for field in respelt if field.read(one) != field.read(other)]


def file_stem(title: str, identity: object) -> str:
    """Safe on any host, and the same in each export, so that links to a site last."""
    readable = re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")[:40]
    return f"{readable or 'page'}-{hashlib.sha256(repr(identity).encode()).hexdigest()[:10]}"
