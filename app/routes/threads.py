"""Renders a page in a thread, so that a slow one holds up nobody else.

Python runs one thread at a time, and threads that run together spend much of it handing over.
So the event loop waits for as long as an ordinary page takes, and only then goes on. This makes no
difference to one visitor, but a full class gets far more pages a second. A page that is known to
be quick gets no thread at all, since handing it over would add a quarter to its time.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, ParamSpec, Protocol, TypeVar

from anyio.lowlevel import RunVar
from starlette.requests import ClientDisconnect, Request

THREADS = 10
"""More would only hold more memory."""
ORDINARY_SECONDS = 0.04

Given = ParamSpec("Given")
Result = TypeVar("Result")

_pool = ThreadPoolExecutor(THREADS, "page")
_unfinished: set[Future[Any]] = set()
_line = RunVar[asyncio.Lock]("line")
_has_waited = ContextVar("has waited", default=False)
"""A request may need a thread several times, and waits only once."""
_droppable = ContextVar[Request | None]("droppable", default=None)


async def in_thread(
    work: Callable[Given, Result], /, *given: Given.args, **named: Given.kwargs
) -> Result:
    await _wait_in_line()
    starts_at_once = len(_unfinished) < THREADS
    _unfinished.add(future := _pool.submit(work, *given, **named))
    future.add_done_callback(_unfinished.discard)
    if starts_at_once:
        with suppress(TimeoutError):
            future.exception(ORDINARY_SECONDS)
    return future.result() if future.done() else await asyncio.wrap_future(future)


async def _on_loop(
    work: Callable[Given, Result], /, *given: Given.args, **named: Given.kwargs
) -> Result:
    await _wait_in_line()
    return work(*given, **named)


class Runner(Protocol):
    async def __call__(
        self, work: Callable[Given, Result], /, *given: Given.args, **named: Given.kwargs
    ) -> Result: ...


def runner(is_quick: bool) -> Runner:
    return _on_loop if is_quick else in_thread


def join_line(request: Request, goes_first: bool) -> None:
    """For a request that only reads, and so may be dropped if its browser stops waiting."""
    _droppable.set(request)
    _has_waited.set(goes_first)


async def _wait_in_line() -> None:
    """The loop goes round between two pages, to answer polls and let new phones connect."""
    if _has_waited.get():
        return
    _has_waited.set(True)
    if _line.get(None) is None:
        _line.set(asyncio.Lock())
    is_busy = _line.get().locked()
    async with _line.get():
        await asyncio.sleep(0)
    # Each letter that is typed cancels the request for the one before it.
    if is_busy and (request := _droppable.get()) and await request.is_disconnected():
        raise ClientDisconnect
