"""One request for a page: what its address says, and the reply."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from ...model.errors import InputError, NotFoundError, WordlensError, blaming
from ...model.experiment.record import Experiment
from ...model.lab.files.catalogue import ListedModel
from ...model.storage.library import DEFAULT_EXPERIMENT
from ...model.storage.sharing import OwnWork, own_work
from ...model.text.user_input import row_of
from ...model.vectors.space import Space
from ..access.gate import MAY_BE_FRAMED, route_path
from ..classroom.poll import Poll
from ..classroom.visitors import STRANGER, visitor_of
from ..figures.style import Palette, palette_of
from ..jobs.on_demand import PASSING_HEADER
from ..services import Choice, Served, Services
from ..views.declaration import (
    EXPERIMENT,
    FRAMED,
    LABELS,
    SPACE,
    Parameter,
    Query,
    Value,
    View,
    subject_named,
)
from ..views.parameters import MODEL, ZOOM
from . import assets, menu
from .addresses import Addresses, Nest, WordLinks
from .listings import Listings, listings
from .premises import Premises
from .problems import Problem, status_of
from .templating import templates

Context = Mapping[str, Any]


class Page(Choice):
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
        services = (services.without_key if self.is_framed else services).censored
        super().__init__(
            services.library,
            subject_named(self.query) or DEFAULT_EXPERIMENT,
            LABELS.read(self.query) or None,
        )
        self.request, self.services, self.view, self.nest = request, services, view, nest
        self.path = view.path if view and nest else route_path(request)
        self.visitor = STRANGER if self.is_framed else visitor_of(request.scope)
        self.teacher, self.seat, self.room = self.visitor.has_key, self.visitor.seat, services.room
        show = self.query.get("show", [""])[-1]
        self.parts, self._wrong_part = view.sort_parts(show) if view else ([], None)
        self.whole = not self.parts or self._wrong_part is not None
        self.nested: Page | None = None
        """The view inside it, once a lesson's screen has been rendered."""
        self.error: WordlensError | None = None
        """What went wrong, once it has been rendered."""
        self.lacks: set[ListedModel] = set()
        """The lab's models that it had no stored answer from, and could not run."""
        self.premises = Premises()
        self._votes: dict[Poll, int | None] = {}

    def check_address(self) -> None:
        for parameter in self.view.parameters if self.view else ():
            parameter.read(self.query)
        if self._wrong_part:
            with blaming("show"):
                raise InputError(self._wrong_part)

    def value(self, parameter: Parameter[Value]) -> Value:
        assert self.view and parameter in self.view.parameters, f"{parameter.name} is undeclared"
        return parameter.read(self.query)

    def values(self, *parameters: Parameter[Any]) -> dict[str, Any]:
        return {it.name: self.value(it) for it in parameters}

    def shows(self, part: str) -> bool:
        assert self.view and part in self.view.all_parts, f"{part} is undeclared"
        return self.whole or part in self.parts

    def vote_in(self, poll: Poll) -> int | None:
        """This visitor's. It is read once, since the page is shared with all who voted alike."""
        return self._votes.setdefault(poll, poll.votes.get(self.seat.id) if self.seat else None)

    @property
    def is_passing(self) -> bool:
        return PASSING_HEADER in self.request.headers

    @property
    def is_plain(self) -> bool:
        return not self.whole and "plain" in self.parts

    @property
    def is_fragment(self) -> bool:
        """Parts alone come without a document around them, unless a browser opens them."""
        is_opened = self.nest is None and "text/html" in self.request.headers.get("accept", "")
        return not self.whole and not is_opened

    @property
    def _naming(self) -> Parameter[str]:
        return SPACE if SPACE.read(self.query) else EXPERIMENT

    @cached_property
    def subject(self) -> Experiment | Space:
        with blaming(self._naming.name):
            return self.library.find(self.name)

    @property
    def is_trained(self) -> bool:
        return isinstance(self.subject, Experiment)

    @cached_property
    def addresses(self) -> Addresses:
        carried = {}  # only what exists, or every link on the page would be a dead end
        if self._naming.read(self.query) and self.label_sets is not None:
            carried[self._naming.name] = self.name
        if self.labels_name and self.labels_name in (self.label_sets or ()):
            carried[LABELS.name] = self.labels_name
        prefix = self.services.settings.prefix
        return Addresses(prefix, self.path, self.query, self.view, carried, self.nest)

    def url(self, path: str, /, **query: Any) -> str:
        return self.addresses.url(path, **query)

    def plain_url(self, path: str, /, **query: Any) -> str:
        """Without the chosen experiment and label set."""
        return self.addresses.plain(path, **query)

    def api(self, path: str = "", **query: Any) -> str:
        return self.plain_url(f"/api/experiments/{self.name}{path}", **self._labelled | query)

    def space_api(self, path: str = "", **query: Any) -> str:
        return self.plain_url(f"/api/spaces/{self.name}{path}", **self._labelled | query)

    @property
    def _labelled(self) -> dict[str, str | None]:
        return {LABELS.name: self.addresses.carried.get(LABELS.name)}

    @property
    def static(self) -> str:
        return f"{self.services.settings.prefix}/static/{assets.VERSION}"

    @property
    def browser_needs(self) -> dict[str, str]:
        """Attributes for the element that holds the view, from which its scripts work."""
        try:
            zooms = [zoom.split("_") for zoom in ZOOM.read(self.query)]
        except InputError:
            zooms = []  # the page says so
        needs = {
            "outdates": self.view.outdates if self.view else {},
            "zoom": {name: [float(edge) for edge in edges] for name, *edges in zooms},
        }
        model = self.view.takes.get(MODEL.name) if self.view else None
        subject = model.read(self.query) if model else self.name
        return {f"data-{name}": json.dumps(it) for name, it in needs.items()} | {
            "data-subject": subject
        }

    @cached_property
    def palette(self) -> Palette:
        return palette_of(self.labels.classes if self.labels else ())

    @cached_property
    def word_links(self) -> WordLinks:
        return WordLinks(self.url("/word", **self.addresses.step, word=""))

    @cached_property
    def marked_word_links(self) -> WordLinks:
        return WordLinks(self.word_links.start, None if self.is_plain else self.palette)

    @cached_property
    def stamp(self) -> int:
        return self.library.stamp()

    @cached_property
    def listings(self) -> Listings:
        return listings(self.library, self.stamp)

    @property
    def experiments(self) -> dict[str, str]:
        return self.listings.experiments

    @property
    def spaces(self) -> dict[str, str]:
        return self.listings.spaces

    @property
    def everyday(self) -> str:
        return self.listings.everyday

    def own_work(self, name: str, label_set: str | None = None) -> OwnWork | None:
        """For its share switch, which the teacher gets wherever other people can visit."""
        if not (self.teacher and self.services.settings.needs_key):
            return None
        return own_work(self.library, name, label_set)

    @cached_property
    def unshared(self) -> list[OwnWork]:
        """What the teacher would have to share before the room could follow them here."""
        is_teachers = self.teacher and self.view is not None
        return self.services.unshared_at(self.addresses.bare) if is_teachers else []

    @cached_property
    def label_sets(self) -> dict[str, str] | None:
        """Their titles by name, or None if the experiment or space cannot be opened."""
        try:
            return self.library.label_set_titles(self.subject)
        except WordlensError:
            return None

    def render(self, result: Callable[[], Context] = dict, /, **form: Any) -> Response:
        """The view around `result()`. If that fails, the form stays, with the error beside it."""
        assert self.view
        try:
            context = {**form, **result(), "problem": None}
        except WordlensError as error:
            return self.failure(error, self.view.template, **form)
        return self.html(self.view.template, context)

    def failure(
        self, error: WordlensError, template: str = "pages/error.html", /, **form: Any
    ) -> Response:
        self.error = error
        is_note = "hx-request" in self.request.headers and self.view is None
        problem = Problem.of(error, self.addresses, self._has_missing_words(error))
        response = self.html(
            "fragments/problem.html" if is_note else template, {**form, "problem": problem}
        )
        response.status_code = status_of(error)
        if error.field:
            response.headers["X-Field"] = quote(error.field)
        return response

    def _has_missing_words(self, error: WordlensError) -> str | None:
        """The name of `everyday`, if this view can show it and it has the words that were typed."""
        missing = error.words if isinstance(error, NotFoundError) else ()
        if not (missing and self.view and self.view.takes_spaces):
            return None
        return self.everyday if self.everyday_has(missing) else None

    @property
    def can_offer_everyday(self) -> bool:
        return self.name != self.everyday and self.everyday in self.spaces

    def everyday_has(self, words: Iterable[str]) -> bool:
        if not self.can_offer_everyday:
            return False
        known = self.library.space(self.everyday).word_list
        return all(row_of(word, known) is not None for word in words)

    def html(self, template: str, context: Context) -> Response:
        text = templates.get_template(template).render(context, page=self)
        framing = MAY_BE_FRAMED if self.is_framed and not self.whole else {}
        return HTMLResponse(text, headers={"Vary": "Accept", "Cache-Control": "no-cache"} | framing)

    def go_to(self, address: str) -> Response:
        """After a write."""
        if "hx-request" not in self.request.headers:
            return RedirectResponse(address, 303)
        return Response(status_code=204, headers={"HX-Trigger": json.dumps({"go-to": address})})

    def stay(self, otherwise: str) -> Response:
        """After a write that any page may make, a lesson's too. Without scripts, go `otherwise`."""
        return outdated() if "hx-request" in self.request.headers else self.go_to(otherwise)


def outdated() -> Response:
    """Tells the browser to show its address afresh."""
    return Response(status_code=204, headers={"HX-Trigger": "page-outdated"})


async def _page(request: Request, services: Served) -> Page:
    return Page(request, services)


Paged = Annotated[Page, Depends(_page)]
"""For writes and fragments. A view's route gets its page from `routes/showing.py`."""

templates.globals |= {"stylesheets": assets.STYLESHEETS, "sections": menu.sections}
templates.globals |= {"tabs": menu.tabs, "subtabs": menu.subtabs}
