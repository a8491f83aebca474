"""Taking a port, or saying plainly why not."""

import errno
import socket

from ...model.errors import UnavailableError


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise UnavailableError(
                f"Port {port} is taken, perhaps by another Wordlens. Try --port {port + 1}."
            ) from error
        raise UnavailableError(f"Cannot listen on {host}, port {port}: {error}.") from error
    # Connections inherit this. Without it, a reply's body can wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
