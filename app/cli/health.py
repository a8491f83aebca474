"""The image's health check: `python -m wordlens.app.cli.health PID`.

It asks the process which port it listens on, so it holds for any `--host` and `--port`.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPConnection

import psutil

from ..settings import is_everywhere


def check_health(process_id: int) -> None:
    if (address := next(_listening_addresses(process_id), None)) is None:
        sys.exit(f"Process {process_id} is not listening on any port.")
    host, port = address
    # Unlike urllib, http.client never goes through a proxy that the environment names.
    connection = HTTPConnection("localhost" if is_everywhere(host) else host, port)
    connection.request("GET", "/healthz")
    if (status := connection.getresponse().status) != 200:
        sys.exit(f"The server on port {port} answered with status {status}.")


def _listening_addresses(process_id: int) -> Iterator[tuple[str, int]]:
    """The server is a child of the first process if that is a shell or `docker run --init`."""
    first = psutil.Process(process_id)
    for process in (first, *first.children(recursive=True)):
        with suppress(psutil.Error):  # it has just ended, or it belongs to another user
            for socket in process.net_connections("tcp"):
                if socket.status == psutil.CONN_LISTEN:
                    yield socket.laddr


if __name__ == "__main__":
    check_health(int(sys.argv[1]))
