"""Ties each declared view to the function that renders it."""

from collections.abc import Awaitable, Callable, Hashable
from functools import partial
from inspect import iscoroutinefunction
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Response
from starlette.requests import ClientDisconnect

from ...model.errors import WordlensError
from ..rendering.page import Page
from ..rendering.responses import render_error
from ..rendering.shared_pages import SharedPages
from ..services import Served
from ..views.declaration import View
from .page_workers import PageWorkers
from .threads import in_thread, join_line, runner

Handler = TypeVar("Handler", bound=Callable[[Page], Response | Awaitable[Response]])

router = APIRouter(include_in_schema=False)
_handlers: dict[View, Callable[[Page], Any]] = {}


def shows(
    *views: View, variant: Callable[[Page], Hashable] = lambda page: None
) -> Callable[[Handler], Handler]:
    """Visitors of one role share a page that only reads, if they have the same `variant`."""

    def add_route(view: View) -> None:
        @router.get(view.path)
        async def endpoint(request: Request, services: Served) -> Response:
            page = Page(request, services, view)
            join_line(request, goes_first := _leads_the_room(page))
            workers: PageWorkers = request.app.state.page_workers
            render = respond if goes_first else partial(workers.render, respond=respond)
            shared: SharedPages = request.app.state.shared_pages
            try:
                return await shared.reply(page, render, variant(page))
            except ClientDisconnect:
                return Response(status_code=204)

    def register(handler: Handler) -> Handler:
        for view in views:
            _handlers[view] = handler
            add_route(view)
        return handler

    return register


def _leads_the_room(page: Page) -> bool:
    """However busy the students keep the server, the lesson must go on."""
    if page.room is None:
        return False
    path, _, query = (page.room.presentation.address or "").partition("?")
    is_followed = page.request.scope["query_string"] == query.encode() and path.endswith(page.path)
    return page.visitor.has_key or is_followed


async def respond(page: Page) -> Response:
    """The page's view, or what is wrong with its address. A lesson calls this for its view too."""
    assert page.view
    handler, run = _handlers[page.view], runner(page.view.is_quick and page.shows_shipped)
    try:
        page.check_address()
        is_async = iscoroutinefunction(handler)
        response: Response = await (handler(page) if is_async else run(handler, page))
    except WordlensError as error:
        return await in_thread(render_error, page, error)
    return response
