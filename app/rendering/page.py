"""One request for a page: what its address says, and who is asking."""

from functools import cached_property
from typing import Annotated, Any, Literal, get_args

from fastapi import Depends, Request

from ...model.errors import InputError, WordlensError, blaming
from ...model.lab.files.catalogue import ListedModel
from ...model.questions import Value
from ...model.storage.library import DEFAULT_EXPERIMENT, SHIPPED
from ..access.gate import route_path
from ..classroom.poll import OwnVotes
from ..classroom.visitors import STRANGER, visitor_of
from ..jobs.on_demand import PASSING_HEADER
from ..services import Served, Services
from ..views.declaration import (
    EXPERIMENT,
    FRAMED,
    LABELS,
    SPACE,
    Parameter,
    Query,
    View,
    subject_named,
)
from .cache_conditions import CacheConditions
from .links import Links, Nest
from .listings import Listings
from .selection import Selection

UNSEEN_HEADER = "X-Unseen"
Unseen = Literal["folds", "narrow", "wide"]
"""What a browser may say that it is not showing: the folds' content, or another screen's layout."""


class Page:
    """A view is always rendered whole, from its address alone. The browser works out what changed.

    With `show=` it has only the parts that are named, and no menu. In a lesson it has a `nest`,
    and a `query` that is not the request's.
    """

    def __init__(
        self,
        request: Request,
        services: Services,
        view: View | None = None,
        query: Query | None = None,
        nest: Nest | None = None,
    ) -> None:
        asked = request.query_params
        self.query = {name: asked.getlist(name) for name in asked} if query is None else query
        # Another site could lure clicks into its frame, so a framed page is always a stranger's.
        self.is_framed = FRAMED in asked.get("show", "").split(",")
        self.services = (services.without_key if self.is_framed else services).censored
        self.library, self.room = self.services.library, services.room
        self.request, self.view, self.nest = request, view, nest
        self.path = view.path if view and nest else route_path(request)
        self.visitor = STRANGER if self.is_framed else visitor_of(request.scope)
        self.votes = OwnVotes(self.visitor.seat.id if self.visitor.seat else None)
        self.cache = CacheConditions()
        named = subject_named(self.query)
        subject = view.subject(self.query, self.library) if view else named or DEFAULT_EXPERIMENT
        is_space = SPACE.read(self.query) or (not named and subject != DEFAULT_EXPERIMENT)
        field = (SPACE if is_space else EXPERIMENT).name
        self.chosen = Selection(self.library, subject, LABELS.read(self.query) or None, field)
        show = self.query.get("show", [""])[-1]
        self.parts, self._wrong_part = view.sort_parts(show) if view else ([], None)
        self.whole = not self.parts or self._wrong_part is not None
        said = request.headers.get(UNSEEN_HEADER, "").split() if self.whole and not nest else ()
        self.unseen = frozenset(get_args(Unseen)).intersection(said)
        self.omitted: set[Unseen] = set()
        """What has been left out of it. The browser asks again before it shows any of that."""
        self.nested: Page | None = None
        """The view inside it, once a lesson's screen has been rendered."""
        self.error: WordlensError | None = None
        """What went wrong, once it has been rendered."""
        self.lacks: set[ListedModel] = set()
        """The lab's models that it had no stored answer from, and could not run."""

    @cached_property
    def asked(self) -> dict[str, Any]:
        """The value of each of the view's parameters."""
        return self.values(*self.view.parameters) if self.view else {}

    def check_address(self) -> None:
        _ = self.asked
        if self._wrong_part:
            with blaming("show"):
                raise InputError(self._wrong_part)

    def value(self, parameter: Parameter[Value]) -> Value:
        assert self.view and parameter in self.view.parameters, f"{parameter.name} is undeclared"
        return parameter.read(self.query)

    def values(self, *parameters: Parameter[Any]) -> dict[str, Any]:
        return {parameter.name: self.value(parameter) for parameter in parameters}

    def shows(self, part: str) -> bool:
        assert self.view and part in self.view.all_parts, f"{part} is undeclared"
        return self.whole or part in self.parts

    def omits(self, what: Unseen) -> bool:
        self.omitted |= self.unseen & {what}
        return what in self.omitted

    @property
    def is_passing(self) -> bool:
        return PASSING_HEADER in self.request.headers

    @property
    def only_reads(self) -> bool:
        view = self.view
        return view is not None and (
            view.only_reads or (view.is_watched and not self.visitor.has_key)
        )

    @property
    def shows_shipped(self) -> bool:
        """Users' own spaces may be huge, and their label sets may not be scored yet."""
        chosen = self.chosen
        return chosen.labels_name is None and chosen.name in (*SHIPPED, self.listings.everyday)

    @property
    def is_plain(self) -> bool:
        return not self.whole and "plain" in self.parts

    @property
    def is_fragment(self) -> bool:
        """Parts alone come without a document around them, unless a browser opens them."""
        is_opened = self.nest is None and "text/html" in self.request.headers.get("accept", "")
        return not self.whole and not is_opened

    @cached_property
    def links(self) -> Links:
        prefix = self.services.settings.prefix
        return Links(prefix, self.path, self.query, self.view, self.chosen, self.nest)

    @cached_property
    def stamp(self) -> int:
        """Changes whenever a stored file does."""
        return self.library.stamp()

    @cached_property
    def listings(self) -> Listings:
        return Listings(self.library, self.stamp, self.chosen.name)


async def _page(request: Request, services: Served) -> Page:
    return Page(request, services)


Paged = Annotated[Page, Depends(_page)]
"""For writes and fragments. A view's route gets its page from `routes/showing.py`."""
