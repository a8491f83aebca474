"""The addresses of a site: one spelling for each, and the file that holds it."""

import hashlib
import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from ...model.errors import InputError
from ...model.results.inputs import WORD
from ...model.storage.library import DEFAULT_EXPERIMENT
from ..views.declaration import EXPERIMENT, LABELS, Query, View, subject_named, view_at
from ..views.parameters import STATE
from ..views.site import EXPORTED, NEIGHBOURS


@dataclass(frozen=True)
class Location:
    view: View
    subject: str = ""
    """The experiment or space, for a view that shows one."""
    lesson: str = ""
    settings: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @classmethod
    def at(cls, address: str, usual: str = DEFAULT_EXPERIMENT) -> "Location | None":
        """None if no site has that view. `usual` is its subject if the address names none."""
        if (found := view_at(address, EXPORTED)) is None:
            return None
        view, lesson, query = found
        parameters = [*view.parameters, *[LABELS] * (LABELS.name in EXPORTED[view])]
        try:
            subject = (subject_named(query) or usual) if view.picks_experiment else ""
            changed = [field.name for field in parameters if field.read(query) != field.default]
        except InputError:
            return None
        settings = {name: tuple(query[name]) for name in changed}
        if STATE in parameters and STATE.name in settings:
            changes = parse_qsl(STATE.read(query), keep_blank_values=True)
            settings[STATE.name] = (urlencode(sorted(changes)),)
        return cls(view, subject, lesson, tuple(settings.items()))

    @property
    def query(self) -> Query:
        subject = {EXPERIMENT.name: [self.subject]} if self.subject else {}
        return {**subject, **dict(self.settings)}

    @property
    def word(self) -> str | None:
        """The word, if this is one word's page. Such a page is looked up, and has no file."""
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
