"""Taking a port, or saying plainly why not, and keeping it open to a whole class."""

import asyncio
import errno
import socket
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from ...model.errors import UnavailableError
from ..settings import is_everywhere, is_loopback

OPEN_FILES = 10_240
"""The most that macOS grants. Its default of 256 is used up by 40 phones with six sockets each."""
_NETNAME_DELETED, _OPERATION_ABORTED = 64, 995

Accept = Callable[[socket.socket], Awaitable[Any]]


def listen(host: str, port: int) -> socket.socket:
    taken = f"Port {port} is taken, perhaps by another Wordlens. Try --port {port + 1}."
    is_six = ":" in host
    try:
        if 0 < port < 2**16 and _answers_here(host, port):
            raise UnavailableError(taken)
        listener = socket.create_server(
            (host, port),
            family=socket.AF_INET6 if is_six else socket.AF_INET,
            backlog=1024,
            # The join address is an IPv4 one, which a socket on “::” alone would not accept.
            dualstack_ipv6=is_six and is_everywhere(host) and socket.has_dualstack_ipv6(),
        )
    except (OSError, OverflowError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            raise UnavailableError(taken) from error
        if number == errno.EACCES or getattr(error, "winerror", None) == 10013:
            raise UnavailableError(
                f"Port {port} is reserved by the system or another program. Try --port 0, "
                "which takes a free one."
            ) from error
        raise UnavailableError(f"Cannot listen on {host}, port {port}: {error}.") from error
    # Connections inherit this. Without it, a reply's body can wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def allow_many_connections() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(ValueError, OSError):  # a small class can do without
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _answers_here(host: str, port: int) -> bool:
    """Windows and macOS let two servers share a port, one on every address and one on loopback."""
    loopbacks = [host] if is_loopback(host) else []
    if is_everywhere(host):
        loopbacks = ["127.0.0.1", "::1"] if ":" in host else ["127.0.0.1"]
    for address in loopbacks:
        with suppress(OSError), socket.create_connection((address, port), timeout=0.2):
            return True
    return False


def accept_next(accept: Accept, listener: socket.socket) -> asyncio.Future[Any]:
    """The next connection whose other end is still there.

    Windows' default event loop closes the port when a phone hangs up as it connects. Its other loop
    does not, but stops at 512 sockets. See https://github.com/python/cpython/issues/93821.
    """

    async def keep_trying() -> Any:
        while True:
            try:
                return await accept(listener)
            except OSError as error:
                code = getattr(error, "winerror", None)
                hung_up = code in (_NETNAME_DELETED, _OPERATION_ABORTED)
                if listener.fileno() == -1 or not (hung_up or isinstance(error, ConnectionError)):
                    raise

    return asyncio.ensure_future(keep_trying())


if sys.platform == "win32":
    LOOP = f"{__name__}:windows_loop"

    def windows_loop() -> asyncio.AbstractEventLoop:
        proactor = asyncio.IocpProactor()
        proactor.accept = partial(accept_next, proactor.accept)  # type: ignore[method-assign]
        return asyncio.ProactorEventLoop(proactor)
else:
    LOOP = "auto"
