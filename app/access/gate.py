"""Who may ask what. Checked before a body is read, and every write is closed by default."""

import hashlib
import ipaddress
import secrets
import socket
from collections.abc import Collection
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..settings import Settings

# Plotly sets styles inline, and hands its pictures over as data and blob addresses.
CONTENT_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'"
)
MAY_BE_FRAMED = {"Content-Security-Policy": CONTENT_POLICY}
SECURITY_HEADERS = {
    "Content-Security-Policy": f"{CONTENT_POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
KEY_COOKIE_PREFIX = "wordlens_key_"
NEEDS_KEY = (
    "Only the teacher can do this. If that is you, open the link with the teacher key, which "
    "Wordlens printed when it started."
)


def route_path(request: Request) -> str:
    """The path without the public prefix, which a proxy may or may not have taken off."""
    path: str = request.scope["path"]
    prefix = request.scope.get("root_path", "")
    return (path.removeprefix(prefix) or "/") if f"{path}/".startswith(f"{prefix}/") else path


def set_cookie(
    request: Request, response: Response, settings: Settings, name: str, value: str
) -> None:
    """Limit the cookie to this app's path, in case other apps share the host."""
    public = urlsplit(settings.public_url or "")
    is_https = request.url.scheme == "https" or (
        public.scheme == "https" and request.headers.get("host") == public.netloc
    )
    response.set_cookie(
        name, value, path=settings.prefix or "/", secure=is_https, httponly=True, samesite="lax"
    )


class Gate:
    """`open_writes` are the paths that anyone may post to."""

    def __init__(self, app: ASGIApp, settings: Settings, open_writes: Collection[str]) -> None:
        self._app, self._settings, self._open_writes = app, settings, open_writes
        self._public = urlsplit(settings.public_url or "")
        machine = socket.gethostname()
        names = {"localhost", machine, f"{machine.partition('.')[0]}.local", settings.host}
        names |= {*settings.allowed_hosts, self._public.hostname or "localhost"}
        self._hosts = {name.lower() for name in names}
        # Cookies ignore ports, so two servers on one machine must not share a name.
        self._cookie = KEY_COOKIE_PREFIX + hashlib.sha256(settings.key.encode()).hexdigest()[:6]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        # Routing takes the prefix off if it is there, so a proxy may keep or strip it.
        scope["root_path"] = self._settings.prefix
        request = Request(scope)
        request.state.has_key = self._has_key(request)
        answer = self._refusal(request) or self._sign_in(request) or self._app
        await answer(scope, receive, send_secured)

    def _refusal(self, request: Request) -> Response | None:
        host = request.headers.get("host", "")
        if not self._is_our_host(host):
            detail = f"This server does not answer to “{host[:80]}”. Start it with --allow-host."
            return JSONResponse({"detail": detail}, 400)
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return None
        if self._is_cross_site(request):
            return JSONResponse(
                {"detail": "Requests from other sites cannot change anything."}, 403
            )
        if not request.state.has_key and route_path(request) not in self._open_writes:
            return JSONResponse({"detail": NEEDS_KEY}, 403)
        return None

    def _sign_in(self, request: Request) -> Response | None:
        """Move the key from the link into a cookie, so that it never stays in the address bar."""
        if request.method != "GET" or "key" not in request.query_params:
            return None
        rest = [pair for pair in request.query_params.multi_items() if pair[0] != "key"]
        path = route_path(request).lstrip("/\\")
        if not self._is_key(request.query_params["key"]) and self._settings.needs_key:
            path, rest = "teacher", [("wrong", "true")]
        query = f"?{urlencode(rest)}" if rest else ""
        response = RedirectResponse(f"{self._settings.prefix}/{path}{query}", 303)
        if self._is_key(request.query_params["key"]):
            set_cookie(request, response, self._settings, self._cookie, self._settings.key)
        return response

    def _has_key(self, request: Request) -> bool:
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        offered = (bearer, request.cookies.get(self._cookie, ""))
        return not self._settings.needs_key or any(map(self._is_key, offered))

    def _is_key(self, offered: str) -> bool:
        """A key that was copied from a terminal or a message often brings a space with it."""
        return secrets.compare_digest(offered.strip().encode(), self._settings.key.encode())

    def _is_our_host(self, host: str) -> bool:
        """Guards against DNS rebinding, in which another site points its name at this machine."""
        try:
            name = (urlsplit(f"//{host}").hostname or "").rstrip(".")
            return name in self._hosts or bool(ipaddress.ip_address(name))
        except ValueError:
            return False

    def _is_cross_site(self, request: Request) -> bool:
        if request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return True
        # Browsers send that header only over HTTPS and to localhost, but Origin on every write.
        origin = request.headers.get("origin")
        ours = (request.headers["host"], self._public.netloc or request.headers["host"])
        return origin is not None and origin.partition("://")[2].lower() not in map(str.lower, ours)
