"""Gives each browser a fair share, so that one which floods the server slows only itself.

A class usually shares one address, so browsers that have joined are told apart by their cookies.
All others from one address share an allowance, and joining needs none of it.

Each kind of request has an allowance of its own, so a download never delays a page, and neither
delays a vote or the room's poll.
"""

import asyncio
import time
from dataclasses import dataclass, field
from typing import Literal

from cachetools import FIFOCache
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..access.gate import route_path
from .visitors import visitor_of

SEAT_RATE, CROWD_RATE = 20, 100
"""Requests a second, for a browser that has joined and for all the others at one address."""
BYTES_A_REQUEST = 10_000
"""A long reply counts as several requests: its length is a fair guide to the work behind it."""
DOWNLOAD_BYTES_A_REQUEST = 100_000
"""A file's bytes are much less work than a page's."""
BURST_SECONDS = 5
MOST_ALLOWANCES = 5000
TOO_FAST = "This browser is sending too many requests. Wait a moment, or join the room at /join."

RequestKind = Literal["room", "download", "page"]


def kind_of(path: str) -> RequestKind:
    if path.startswith(("/api/room", "/room/vote", "/room/send", "/room/tally")):
        return "room"
    return "download" if path.endswith(("/export", "/file", ".csv")) else "page"


@dataclass
class Allowance:
    """A rate limit. After a burst, up to a second's worth of requests wait for their turn."""

    rate: int
    spent_until: float = 0.0
    waiting: int = 0
    line: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def wait_in_line(self) -> None:
        self.waiting += 1
        try:
            async with self.line:
                while (early := self.spent_until - time.monotonic() - BURST_SECONDS) > 0:
                    await asyncio.sleep(early)
                self.spend(1)
        finally:
            self.waiting -= 1

    def spend(self, requests: float) -> None:
        self.spent_until = max(self.spent_until, time.monotonic()) + requests / self.rate


class Throttle:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._allowances = FIFOCache[tuple[str, RequestKind], Allowance](MOST_ALLOWANCES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or (visitor := visitor_of(scope)).limited_as is None:
            return await self._app(scope, receive, send)

        kind = kind_of(route_path(Request(scope)))
        rate = SEAT_RATE if visitor.seat else CROWD_RATE
        allowance = self._allowances.setdefault((visitor.limited_as, kind), Allowance(rate))
        if allowance.waiting >= allowance.rate:
            await asyncio.sleep(1)  # a refusal sent at once would only bring the next request
            refusal = JSONResponse({"detail": TOO_FAST}, 429, {"Retry-After": "1"})
            return await refusal(scope, receive, send)

        bytes_a_request = DOWNLOAD_BYTES_A_REQUEST if kind == "download" else BYTES_A_REQUEST

        async def send_and_count(message: Message) -> None:
            allowance.spend(len(message.get("body", b"")) / bytes_a_request)
            await send(message)

        await allowance.wait_in_line()
        await self._app(scope, receive, send_and_count)
