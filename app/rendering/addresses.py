"""Addresses as seen from one view: of other pages, and of itself with something changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote, quote_plus, urlencode

from markupsafe import Markup, escape
from pydantic_core import to_json

from ..figures.style import Palette
from ..views.declaration import EXPERIMENT, SPACE, Query, View
from ..views.parameters import STEP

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


class WordLinks(NamedTuple):
    """How a page links its words, of which it may have a thousand."""

    start: str
    palette: Palette | None = None
    """For the mark of each word's class, if it shows them."""

    def to(self, word: str) -> str:
        return self.start + quote_plus(word)


@dataclass
class Addresses:
    prefix: str
    path: str
    query: Query
    view: View | None
    carried: dict[str, str]
    """The choices that follow the visitor from page to page."""
    nest: Nest | None = None

    def plain(self, path: str, /, **query: Any) -> str:
        given = {name: value for name, value in query.items() if value is not None}
        encoded = urlencode(given, doseq=True) if given else ""
        return f"{self.prefix}{quote(path)}{'?' if encoded else ''}{encoded}"

    def url(self, path: str, /, **query: Any) -> str:
        # A link that names an experiment or a space leaves the present one behind.
        left = dict.fromkeys(_SUBJECTS if _SUBJECTS & query.keys() else ())
        return self.plain(path, **self.carried | left | query)

    def here(self, /, **changes: Any) -> str:
        """This address with some parameters changed, and without those that they outdate."""
        outdates = self.view.outdates if self.view else {}
        changes = {it: None for name in changes for it in outdates.get(name, ())} | changes
        if self.nest is None:
            return self.plain(self.path, **{**self.query, **changes})
        before = self.nest.changes
        unset = [it for it in before.get(UNSET, ()) if it not in changes]
        unset += [name for name, value in changes.items() if value is None]
        state = {name: it for name, it in {**before, **changes}.items() if it is not None}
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
        return self.plain(self.path, **{**self.query, "show": None}).removeprefix(self.prefix)

    @property
    def step(self) -> dict[str, Sequence[str]]:
        """The training step that is shown, for a link to another view of the same moment."""
        takes_step = self.view is not None and STEP.name in self.view.takes
        return {STEP.name: self.query.get(STEP.name, ())} if takes_step else {}

    def shared_with(self, other: View) -> dict[str, Sequence[str]]:
        """The parameters that a tab passes on to another view, each with its values here."""
        own = self.view.parameters if self.view and self.view.section is other.section else ()
        shared = {it.same_as or it for it in own}
        return {
            it.name: values
            for it in other.parameters
            if (it.same_as or it) in shared and it.travels(values := self.query.get(it.name, ()))
        }
