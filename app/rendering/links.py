"""The links on one page: to other pages, and to itself with something changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import quote, quote_plus, urlencode

from markupsafe import Markup, escape
from pydantic_core import to_json

from ...model.results.inputs import STEP
from ..figures.style import Palette
from ..views.declaration import EXPERIMENT, LABELS, SPACE, Query, View, subject_named
from ..views.site import FOR_LESSONS
from . import assets
from .selection import Selection

UNSET = "unset"
"""Among a nested view's changes, it names the parameters that were dropped. A blank would not do,
since an emptied field is a value."""
_SUBJECTS = {EXPERIMENT.name, SPACE.name}


@dataclass(frozen=True)
class Nest:
    """Where a view stands inside a lesson, whose address holds the view's changes."""

    changes: Query
    address: Callable[[str], str]
    """The lesson's, given those changes as a query string."""


def with_changes(view: View, query: Query, changes: Query) -> Query:
    """A view's query as a lesson wrote it, with what has been changed in it since."""
    changed = {**query, **{name: changes[name] for name in view.takes if name in changes}}
    dropped = view.takes.keys() & changes.get(UNSET, ())
    return {name: values for name, values in changed.items() if name not in dropped}


class WordLinks(NamedTuple):
    """How a page links its words, of which it may have a thousand."""

    start: str
    palette: Palette | None = None
    """For the mark of each word's class, if it shows them."""

    def to(self, word: str) -> str:
        return self.start + quote_plus(word)


@dataclass
class Links:
    prefix: str
    path: str
    query: Query
    view: View | None
    chosen: Selection
    nest: Nest | None = None
    opened_on: dict[str, Any] = field(default_factory=dict)
    """The example that the page took for itself, which a lesson or a frame would not."""

    @cached_property
    def carried(self) -> dict[str, str]:
        """The choices that follow the visitor from page to page. A wrong one is left behind."""
        chosen = self.chosen
        if chosen.labels_name and chosen.labels_name in (chosen.label_sets or ()):
            return {chosen.field: chosen.name, LABELS.name: chosen.labels_name}
        is_chosen = subject_named(self.query) and chosen.label_sets is not None
        return {chosen.field: chosen.name} if is_chosen else {}

    def plain(self, path: str, /, **query: Any) -> str:
        given = {name: value for name, value in query.items() if value is not None}
        encoded = urlencode(given, doseq=True) if given else ""
        return f"{self.prefix}{quote(path)}{'?' if encoded else ''}{encoded}"

    def url(self, path: str, /, **query: Any) -> str:
        # A link that names an experiment or a space leaves the present one behind.
        left = dict.fromkeys(_SUBJECTS if _SUBJECTS & query.keys() else ())
        return self.plain(path, **self.carried | left | query)

    def about(self, path: str, /, **query: Any) -> str:
        """Another view of the experiment or space that is shown here, whatever it opens on."""
        view, chosen = FOR_LESSONS[path], self.chosen
        if view.subject({}, chosen.library) != chosen.name:
            query = {chosen.field: chosen.name} | query
        return self.url(path, **query)

    def api(self, route: str, **query: Any) -> str:
        """The route's `{name}` becomes that of the chosen experiment or space."""
        labels = {LABELS.name: self.carried.get(LABELS.name)}
        return self.plain(route.replace("{name}", self.chosen.name), **labels | query)

    @property
    def static(self) -> str:
        return f"{self.prefix}/static/{assets.VERSION}"

    def words(self, with_marks: bool = False) -> WordLinks:
        return WordLinks(self._to_a_word, self.chosen.palette if with_marks else None)

    @cached_property
    def _to_a_word(self) -> str:
        return self.about("/word", **self.step, word="")

    def here(self, /, **changes: Any) -> str:
        """This address with some parameters changed, and without those that they outdate."""
        outdates = self.view.outdates if self.view else {}
        changes = {stale: None for name in changes for stale in outdates.get(name, ())} | changes
        if self.nest is None:
            return self.plain(self.path, **{**self.query, **changes})
        before = self.nest.changes
        unset = [name for name in before.get(UNSET, ()) if name not in changes]
        unset += [name for name, value in changes.items() if value is None]
        state = {name: value for name, value in {**before, **changes}.items() if value is not None}
        return self.nest.address(urlencode(state | {UNSET: unset}, doseq=True))

    def change(self, /, **changes: Any) -> Markup:
        """A link's attributes. The browser makes the change to the address as it is by then."""
        address, sets = escape(self.here(**changes)), escape(to_json(changes).decode())
        return Markup(f'href="{address}" data-sets="{sets}"')

    def example(self, /, **changes: Any) -> Markup:
        """The same for an example, which leaves behind all that was typed or set by another one."""
        parameters = self.view.parameters if self.view else ()
        cleared = {parameter.name: None for parameter in parameters if parameter.typed}
        return self.change(**cleared | changes)

    @property
    def bare(self) -> str:
        """This address as a lesson's file writes it: without the prefix, and without `show=`."""
        query = {**self.opened_on, **self.query, "show": None}
        return self.plain(self.path, **query).removeprefix(self.prefix)

    @property
    def step(self) -> dict[str, Sequence[str]]:
        """The training step that is shown, for a link to another view of the same moment."""
        takes_step = self.view is not None and STEP.name in self.view.takes
        return {STEP.name: self.query.get(STEP.name, ())} if takes_step else {}

    def shared_with(self, other: View) -> dict[str, Sequence[str]]:
        """The parameters that a tab passes on to another view, each with its values here."""
        own = self.view.parameters if self.view and self.view.section is other.section else ()
        shared = {parameter.same_as or parameter for parameter in own}
        return {
            parameter.name: values
            for parameter in other.parameters
            if (parameter.same_as or parameter) in shared
            and parameter.travels(values := self.query.get(parameter.name, ()))
        }
