"""What a view or a lesson would show that the teacher has not shared.

Each function takes the library as visitors see it.
"""

from contextlib import suppress
from urllib.parse import parse_qs

from ...model.errors import WordlensError
from ...model.results.two_spaces import OTHER_SPACE
from ...model.sentences.search import SET
from ...model.storage.library import Library
from ...model.storage.sharing import OwnWork, own_work
from ..views import parameters as p
from ..views.declaration import LABELS, Query, View
from .lesson_file import Lesson

_NAMING_ANOTHER = (OTHER_SPACE, SET, p.FIRST_EXPERIMENT, p.SECOND_EXPERIMENT)


def unshared_in_view(seen: Library, view: View, query: Query) -> list[OwnWork]:
    names = [naming.read(query) for naming in _NAMING_ANOTHER if naming in view.parameters]
    if view.picks_experiment:
        names.insert(0, view.subject(query, seen.whole))
    found = (_unshared(seen, name, LABELS.read(query)) for name in names if name)
    return list(dict.fromkeys(filter(None, found)))


def unshared_in_lesson(seen: Library, lesson: Lesson, state: str = "") -> list[OwnWork]:
    """Looks at its figures and all its screens. `state` is what has been changed in a view."""
    found = [_unshared(seen, lesson.experiment, "")]
    for screen in lesson.screen:
        if screen.view:
            query = lesson.query_of(screen) | parse_qs(state)
            found += unshared_in_view(seen, screen.declared, query)
    return list(dict.fromkeys(filter(None, found)))


def why_hidden(seen: Library, lesson: Lesson) -> str | None:
    names = [work.title for work in unshared_in_lesson(seen, lesson)]
    return f"It uses {' and '.join(names)}, which you have not shared." if names else None


def _unshared(seen: Library, name: str, label_set: str) -> OwnWork | None:
    """The experiment or space, or else the label set that it is shown with."""
    whole = seen.whole
    with suppress(WordlensError):  # what cannot be opened shows nothing, and its page says why
        entry = whole.entry(name)
        if entry.name not in seen.names():
            return own_work(whole, name)
        if hidden := set(entry.label_sets) - set(seen.entry(name).label_sets):
            labels = whole.labels(whole.space(name), label_set or None)
            if labels and labels.name in hidden:
                return own_work(whole, name, labels.name)
    return None
