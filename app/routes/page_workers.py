"""In a full hall, other processes render the pages that students type into.

Python uses one core at a time, and a hall needs more. A worker has the stored files but neither the
room nor the queues, so it only gets pages that depend on nothing but their address.
"""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.requests import ClientDisconnect

from ..rendering.page import Page
from ..settings import Settings
from ..views.site import VIEWS, WRITE

WORKERS = 2
STUDENTS_IN_A_HALL = 80
"""One process is enough for fewer, and the workers would only take memory."""

Respond = Callable[[Page], Coroutine[Any, Any, Response]]
_SENT = ("type", "method", "path", "root_path", "query_string", "headers", "state")

_own_app: FastAPI
_own_loop: asyncio.Runner


class PageWorkers:
    def __init__(self, create_app: Callable[[Settings], FastAPI], settings: Settings) -> None:
        self._setup = (create_app, settings)
        self._pool: ProcessPoolExecutor | None = None
        self._starting: list[Future[int]] = []
        # One page is ready for each worker. The rest wait here, where they can still be dropped.
        self._places = asyncio.Semaphore(2 * WORKERS)

    async def render(self, page: Page, respond: Respond) -> Response:
        """`respond(page)`, in a worker if one can do it."""
        if not (_suits_a_worker(page) and (pool := self._ready_pool(page))):
            return await respond(page)
        scope = {name: page.request.scope[name] for name in _SENT}
        async with self._places:
            if await page.request.is_disconnected():
                raise ClientDisconnect
            try:
                rendering = pool.submit(_render, respond, page.path, scope)
                response, page.cache.is_cacheable = await asyncio.wrap_future(rendering)
            except BrokenProcessPool:  # as when memory has run out
                return await respond(page)
        return response

    def _ready_pool(self, page: Page) -> ProcessPoolExecutor | None:
        if not self._pool and page.room and page.room.attendance.present >= STUDENTS_IN_A_HALL:
            spawning = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(WORKERS, spawning, _set_up, self._setup)
            self._starting = [self._pool.submit(os.getpid) for _ in range(WORKERS)]
        return self._pool if any(start.done() for start in self._starting) else None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _suits_a_worker(page: Page) -> bool:
    """Write also shows a lab model's text that the teacher has passed on, and any download."""
    assert page.view
    if not (page.view.is_quick and page.room and page.visitor.role == "student"):
        return False
    is_downloading = any(job.active for job in page.services.lab.downloads.jobs)
    if page.view is WRITE and (page.room.shows_writing or is_downloading):
        return False
    return page.shows_shipped


def _set_up(create_app: Callable[[Settings], FastAPI], settings: Settings) -> None:
    from threadpoolctl import threadpool_limits

    global _own_app, _own_loop
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    _own_app, _own_loop = create_app(settings), asyncio.Runner()
    threadpool_limits(1, user_api="blas")
    gc.freeze()


def _end_with_the_server() -> None:
    """A pool's workers would outlive a server that was killed."""
    server = multiprocessing.parent_process()
    assert server
    server.join()
    os._exit(0)


def _render(respond: Respond, path: str, scope: dict[str, Any]) -> tuple[Response, bool]:
    """Also says whether the server may cache it. It cannot check a worker's conditions."""
    view = next(view for view in VIEWS if view.path == path)
    page = Page(Request(scope), _own_app.state.services.without_key, view)
    return _own_loop.run(respond(page)), page.cache.is_unconditional
