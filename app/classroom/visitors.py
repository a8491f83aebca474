"""Who a browser is to the room, and who it was before a restart or before it lost its seat."""

from dataclasses import dataclass
from typing import Literal

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from ..access.gate import KEY_COOKIE_PREFIX, route_path
from .join_limits import address_of
from .room import Room, Seat

SEAT_COOKIE = "wordlens_seat"
BEFORE_JOINING = ("/static/", "/join", "/api/room/join", "/healthz")
"""A request for one of these does not count as taking part, and is never throttled."""

Role = Literal["teacher", "student", "former teacher", "former student", "visitor"]


@dataclass(frozen=True)
class Visitor:
    role: Role
    seat: Seat | None = None
    limited_as: str | None = None
    """Whose share of the server this request uses: its seat's, or else its address's."""

    @property
    def has_key(self) -> bool:
        return self.role == "teacher"


STRANGER, TEACHER = Visitor("visitor"), Visitor("teacher")


def visitor_of(scope: Scope) -> Visitor:
    visitor: Visitor = scope["state"]["visitor"]
    return visitor


class VisitorMiddleware:
    """Tells who sent each request, once `Gate` has looked at its key."""

    def __init__(self, app: ASGIApp, room: Room | None) -> None:
        self._app, self._room = app, room

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope["state"]["visitor"] = self._recognise(Request(scope))
        await self._app(scope, receive, send)

    def _recognise(self, request: Request) -> Visitor:
        if self._room is None:
            return TEACHER if request.state.has_key else STRANGER
        seat = self._room.seat(request.cookies.get(SEAT_COOKIE, ""))
        role, takes_part = _role(request, seat), not route_path(request).startswith(BEFORE_JOINING)
        if seat and takes_part:
            seat.note_seen()
            seat.address = seat.address or address_of(request)
        who = seat.id if seat else address_of(request)
        return Visitor(role, seat, who if takes_part and role != "teacher" else None)


def _role(request: Request, seat: Seat | None) -> Role:
    if request.state.has_key:
        return "teacher"
    if seat:
        return "student"
    if any(name.startswith(KEY_COOKIE_PREFIX) for name in request.cookies):
        return "former teacher"
    return "former student" if SEAT_COOKIE in request.cookies else "visitor"
