"""The addresses of a site: one spelling for each, and the file that holds it."""

import hashlib
import re
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlencode

from ...model.errors import InputError
from ...model.storage.library import DEFAULT_EXPERIMENT
from ..views.declaration import EXPERIMENT, LABELS, Query, View, subject_named, view_at
from ..views.exported import EXPORTED
from ..views.parameters import STATE, WORD
from ..views.site import NEIGHBOURS

Pairs = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class Place:
    view: View
    subject: str = ""
    """The experiment or space, for a view that shows one."""
    lesson: str = ""
    settings: Pairs = ()

    @classmethod
    def at(cls, address: str, usual: str = DEFAULT_EXPERIMENT) -> "Place | None":
        """None if no site has that view. `usual` is its subject if the address names none."""
        if (found := view_at(address, EXPORTED)) is None:
            return None
        view, lesson, query = found
        try:
            return cls(view, _subject(view, query, usual), lesson, _settings(view, query))
        except InputError:
            return None

    @property
    def query(self) -> Query:
        return {
            **({EXPERIMENT.name: [self.subject]} if self.subject else {}),
            **dict(self.settings),
        }

    @property
    def opening(self) -> "Place":
        return replace(self, settings=())

    @property
    def word(self) -> str | None:
        """If this is a word's own page, which is looked up and has no file."""
        is_lone = self.view is NEIGHBOURS and [name for name, _ in self.settings] == [WORD.name]
        return WORD.read(self.query) if is_lone else None

    @property
    def file(self) -> str:
        path = self.view.path.format(name=self.lesson)
        return f"{file_stem(path.strip('/') or 'map', (path, self.query))}.html"


def file_stem(title: str, identity: object) -> str:
    """Safe on any host, and the same in each export, so that links to a site last."""
    readable = re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")[:40]
    return f"{readable or 'page'}-{hashlib.sha256(repr(identity).encode()).hexdigest()[:10]}"


def _subject(view: View, query: Query, usual: str) -> str:
    if not (view.section and view.section.picks_experiment):
        return ""
    return subject_named(query) or usual


def _settings(view: View, query: Query) -> Pairs:
    parameters = [*view.parameters, *[LABELS] * (LABELS.name in EXPORTED[view])]
    settings = {it.name: query[it.name] for it in parameters if it.read(query) != it.default}
    if STATE in view.parameters and STATE.name in settings:
        changes = parse_qsl(STATE.read(query), keep_blank_values=True)
        settings[STATE.name] = [urlencode(sorted(changes))]
    return tuple((name, tuple(values)) for name, values in settings.items())
