"""Gives each browser a fair share, so that one which floods the server slows only itself.

A class usually shares one address, so browsers that have joined are told apart by their cookies.
All others from one address share an allowance, and joining needs none of it.
"""

import asyncio
import time
from dataclasses import dataclass, field

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ..access import route_path
from ..on_demand import asker
from .room import Room

SEAT_COOKIE = "wordlens_seat"
SEAT_RATE, CROWD_RATE = 12, 40
"""Requests a second, for a browser that has joined and for all the others at one address."""
BURST_SECONDS = 4
AT_ONCE = 2
MOST_ALLOWANCES = 5000
UNLIMITED = ("/static/", "/join", "/api/room/join", "/healthz")
TOO_FAST = "This browser is sending too many requests. Wait a moment, or join the room at /join."


@dataclass
class Allowance:
    rate: float
    spent_until: float = 0.0
    """Each request moves this on by its share of a second."""
    turns: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(AT_ONCE))

    def spend(self) -> bool:
        now = time.monotonic()
        if self.spent_until > now + BURST_SECONDS:
            return False
        self.spent_until = max(self.spent_until, now) + 1 / self.rate
        return True


class Throttle:
    def __init__(self, app: ASGIApp, room: Room) -> None:
        self._app, self._room = app, room
        self._allowances: dict[str, Allowance] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope)
        seat = request.state.seat = self._room.seat(request.cookies.get(SEAT_COOKIE, ""))
        path = route_path(request)
        if request.state.teacher or path.startswith(UNLIMITED):
            return await self._app(scope, receive, send)

        who = seat.id if seat else request.client.host if request.client else ""
        allowance = self._allowance(who, SEAT_RATE if seat else CROWD_RATE)
        if not allowance.spend():
            await asyncio.sleep(1)  # a refusal sent at once would only bring the next request
            refusal = JSONResponse({"detail": TOO_FAST}, 429, {"Retry-After": "1"})
            return await refusal(scope, receive, send)
        asker.set(who)
        if "/lab" in path or path.endswith("/evidence"):  # these wait, but for another process
            return await self._app(scope, receive, send)
        async with allowance.turns:
            await self._app(scope, receive, send)

    def _allowance(self, who: str, rate: float) -> Allowance:
        if who not in self._allowances:
            if len(self._allowances) >= MOST_ALLOWANCES:
                del self._allowances[next(iter(self._allowances))]
            self._allowances[who] = Allowance(rate)
        return self._allowances[who]
