"""One request for a page: its addresses, and whether it wants the whole page or a part."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Annotated, Any
from urllib.parse import quote, quote_plus, urlencode

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from ...model.errors import (
    ConflictError,
    NotFoundError,
    StorageError,
    UnavailableError,
    WordlensError,
)
from ...model.storage.library import SHIPPED, Entry
from ..access.gate import route_path
from ..classroom.room import Seat
from ..figures.style import Palette
from ..jobs.job_queue import Job
from ..services import Choice, Served, Services
from . import assets
from .templating import templates

_STATUSES = {NotFoundError: 404, ConflictError: 409, StorageError: 409, UnavailableError: 503}

Context = Mapping[str, Any]


def status_of(error: WordlensError) -> int:
    return _STATUSES.get(type(error), 422)


class Page(Choice):
    """A page `name.html` extends the frame and includes `fragments/name.html`, which htmx swaps.

    With `show=`, a lesson gets the page without its frame, and with only the parts that it names.
    """

    def __init__(self, request: Request, services: Services) -> None:
        query = request.query_params
        super().__init__(
            services.library, query.get("experiment") or SHIPPED[0], query.get("labels")
        )
        self.request, self.services = request, services
        self.path = route_path(request)
        self.teacher: bool = request.state.teacher
        self.room = services.room
        self.seat: Seat | None = request.state.seat if self.room else None
        self.parts = set(query["show"].split(",")) if query.get("show") else None
        self.carried = {name: query[name] for name in ("experiment", "labels") if query.get(name)}
        """The choices that follow the visitor from page to page."""
        headers = request.headers
        self.wants_result = "hx-request" in headers and headers.get("hx-target", "").startswith(
            "result"
        )
        self.is_swap = "hx-request" in headers and "hx-boosted" not in headers

    def shows(self, part: str) -> bool:
        return self.parts is None or part in self.parts

    @property
    def hidden_fields(self) -> dict[str, str]:
        """What a form must send again, to get this same page back."""
        return self.carried | ({"show": ",".join(sorted(self.parts))} if self.parts else {})

    def url(self, path: str, /, **query: Any) -> str:
        given = {name: it for name, it in (self.carried | query).items() if it is not None}
        encoded = f"?{urlencode(given, doseq=True)}" if given else ""
        return f"{self.services.settings.prefix}{quote(path)}{encoded}"

    def here(self, /, **changes: Any) -> str:
        """This address, with some of its parameters changed."""
        query = self.request.query_params
        return self.url(self.path, **({name: query.getlist(name) for name in query} | changes))

    def api(self, path: str = "", **query: Any) -> str:
        return self.url(f"/api/experiments/{self.name}{path}", experiment=None, **query)

    def asset(self, name: str) -> str:
        return f"{self.services.settings.prefix}/static/{assets.VERSION}/{name}"

    def word_url(self, word: str) -> str:
        return self._word_url + quote_plus(word)

    @cached_property
    def _word_url(self) -> str:
        return self.url("/word", word="")  # made once, as a page may link a thousand words

    @cached_property
    def palette(self) -> Palette:
        return Palette(self.labels.classes if self.labels else ())

    @property
    def experiments(self) -> list[Entry]:
        return [entry for entry in self.library.entries() if not entry.unreadable]

    @property
    def label_sets(self) -> dict[str, str]:
        try:
            return self.library.label_set_titles(self.experiment.corpus)
        except WordlensError:
            return {}  # the page itself says what is wrong

    def render(
        self,
        template: str,
        result: Callable[[], Context] = dict,
        keep_address: bool = False,
        **form: Any,
    ) -> Response:
        """The page around `result()`. If that fails, the form stays, with the error beside it."""
        try:
            context = {**form, **result(), "error": None}
        except WordlensError as error:
            return self.failure(template, error, status_of(error), **form)
        response = self.html(f"{'fragments' if self.wants_result else 'pages'}/{template}", context)
        if self.wants_result and self.parts is None and not keep_address:
            response.headers["HX-Replace-Url"] = self.here()
        return response

    def failure(self, template: str, error: WordlensError, status: int, **form: Any) -> Response:
        is_note = self.wants_result or (self.is_swap and self.parts is None)
        response = self.html(
            "fragments/error_note.html" if is_note else f"pages/{template}",
            {**form, "error": error},
        )
        response.status_code = status
        if error.field:
            response.headers["X-Field"] = quote(error.field)
        return response

    def html(self, template: str, context: Context) -> Response:
        text = templates.get_template(template).render(context, page=self)
        headers = {"Vary": "HX-Request, HX-Target", "Cache-Control": "no-cache"}
        return HTMLResponse(text, headers=headers)

    def job_line(self, job: Job, path: str) -> Response:
        """A job's progress, polled at `path`, for a page that loads afresh when it is done."""
        if job.state == "done":
            return Response(status_code=204, headers={"HX-Trigger": "page-outdated"})
        return self.html("fragments/job.html", {"job": job, "path": path})

    def go_to(self, address: str) -> Response:
        if self.is_swap:
            return Response(status_code=204, headers={"HX-Location": address})
        return RedirectResponse(address, 303)


async def _page(request: Request, services: Served) -> Page:
    return Page(request, services)


Paged = Annotated[Page, Depends(_page)]

templates.globals["stylesheets"] = assets.STYLESHEETS
