"""The server's event loop. Windows' default closes the port when a phone hangs up as it connects.

Its other loop does not, but stops at 512 sockets. See https://github.com/python/cpython/issues/93821.
"""

import asyncio
import socket
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

Accept = Callable[[socket.socket], Awaitable[Any]]

_NETNAME_DELETED, _OPERATION_ABORTED = 64, 995


def accept_next(accept: Accept, listener: socket.socket) -> asyncio.Future[Any]:
    """The next connection whose other end is still there."""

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
