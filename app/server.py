"""Takes the port, says where the app is, and runs it."""

import errno
import socket
import threading
import webbrowser
from dataclasses import replace
from urllib.parse import quote

import uvicorn

from ..model.errors import UnavailableError
from .factory import create_app
from .settings import Settings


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


def run(settings: Settings, open_browser: bool) -> None:
    listener = listen(settings.host, settings.port)
    settings = replace(settings, port=listener.getsockname()[1])
    app = create_app(settings)

    start = "/room" if settings.classroom else "/"
    key = f"?key={quote(settings.key)}" if settings.needs_key else ""
    address = (settings.public_url or settings.local_url).rstrip("/")
    print(f"Wordlens is at {address}/", flush=True)
    if key:
        print(
            f"Teacher's link, needed to train or change anything: {address}{start}{key}", flush=True
        )
    if open_browser:
        opening = threading.Timer(0.2, webbrowser.open, (settings.local_url + start + key,))
        opening.daemon = True
        opening.start()

    # No access log: addresses hold what visitors type, and the teacher key.
    config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=2)
    uvicorn.Server(config).run([listener])
