"""Who a browser is to the room, and who it was before a restart or before it lost its seat."""

from typing import Literal

from starlette.requests import Request

SEAT_COOKIE = "wordlens_seat"
KEY_COOKIES = "wordlens_key_"
"""How the name of each key's cookie begins."""

Role = Literal["teacher", "student", "former teacher", "former student", "visitor"]


def role_of(request: Request) -> Role:
    if request.state.teacher:
        return "teacher"
    if request.state.seat:
        return "student"
    if any(name.startswith(KEY_COOKIES) for name in request.cookies):
        return "former teacher"
    return "former student" if SEAT_COOKIE in request.cookies else "visitor"
