"""Renders a page once for all who ask for it, as a room does when it follows the teacher."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass
from functools import cached_property

from cachetools import LRUCache
from fastapi import Request, Response

from .assets import Compressed
from .cache_conditions import CacheConditions
from .frame import has_usual_model
from .page import Page

MOST_BYTES = 24_000_000
_PASSED_ON = ("Vary", "Cache-Control", "Content-Security-Policy")


@dataclass(frozen=True)
class _Made:
    body: bytes
    headers: dict[str, str]
    cache: CacheConditions

    def response(self, request: Request) -> Response:
        return self._compressed.response(request, self.headers)

    @cached_property
    def _compressed(self) -> Compressed:
        """Not before a second visitor asks: most typed sentences are asked for once."""
        return Compressed.of(self.body, "text/html")


class SharedPages:
    """Use it from the event loop only."""

    def __init__(self) -> None:
        self._kept = LRUCache[Hashable, _Made](MOST_BYTES, getsizeof=_size)
        self._rendering: dict[Hashable, asyncio.Future[_Made | None]] = {}

    async def reply(
        self, page: Page, render: Callable[[Page], Awaitable[Response]], variant: Hashable = None
    ) -> Response:
        """`variant` tells apart visitors of one role who see different things at one address."""
        if not _is_shared(page):
            return await render(page)
        query = hashlib.sha256(page.request.scope["query_string"]).digest()  # it may be long
        manner = (page.is_fragment, page.is_passing, page.unseen)
        key = (page.path, query, manner, page.visitor.role, variant)
        made = self._kept.get(key)
        if key in self._rendering:
            # Even a page that shows work under way will do for those who waited for it.
            made = await asyncio.shield(self._rendering[key])
        if made and made.cache.hold():
            return made.response(page.request)

        made, mine = None, asyncio.get_running_loop().create_future()
        self._rendering.setdefault(key, mine)
        try:
            _watch_the_usual(page)
            response = await render(page)
            made = _for_others(page, response)
            if made and page.cache.is_cacheable and _size(made) < MOST_BYTES // 4:
                self._kept[key] = made
            return response
        finally:
            if self._rendering.get(key) is mine:
                del self._rendering[key]
            mine.set_result(made)


def _for_others(page: Page, response: Response) -> _Made | None:
    """A failure may be this visitor's own, as when they have too much in the lab's queue."""
    if response.status_code != 200 or page.error or (page.nested and page.nested.error):
        return None
    headers = {name: response.headers[name] for name in _PASSED_ON if name in response.headers}
    return _Made(bytes(response.body), headers, page.cache)


def _is_shared(page: Page) -> bool:
    """The teacher's bar counts the room, and other views show jobs, votes or an inbox."""
    has_teachers_bar = page.room is not None and page.visitor.role in ("teacher", "former teacher")
    return page.only_reads and not has_teachers_bar


def _watch_the_usual(page: Page) -> None:
    page.stamp = page.cache.watch(page.library.stamp)
    page.cache.watch(has_usual_model)  # for the menu
    if room := page.room:
        page.cache.watch(lambda: room.presentation.version)


def _size(made: _Made) -> int:
    """With room for its key and its compressed copy."""
    return 2 * len(made.body) + 2000
