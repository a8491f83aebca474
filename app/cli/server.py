"""Says where the app is, and runs it."""

import threading
import webbrowser
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote

import uvicorn

from ..classroom.network import join_urls
from ..factory import create_app
from ..settings import Settings
from .listening import LOOP, allow_many_connections, listen
from .output import say

MOST_HEAD_BYTES = 65_536


def run(settings: Settings, open_browser: bool) -> None:
    allow_many_connections()
    listener = listen(settings.host, settings.port)
    settings = replace(settings, port=listener.getsockname()[1])
    app = create_app(settings)
    with suppress(OSError):  # a read-only home folder is no error
        app.state.services.library.lessons.mkdir(parents=True, exist_ok=True)

    start = "/room" if settings.has_room else "/"
    key = f"?key={quote(settings.key)}" if settings.needs_key else ""
    address = (settings.public_url or settings.local_url).rstrip("/")
    say(f"Wordlens is at {address}/")
    if key:
        say(f"Teacher's link, needed to train or change anything: {address}{start}{key}")
    for url in [*join_urls(settings)][:1] if settings.has_room else ():
        say(f"Students join at {url}")
    if open_browser:
        opening = threading.Timer(0.2, webbrowser.open, (settings.local_url + start + key,))
        opening.daemon = True
        opening.start()

    # No access log: addresses hold what visitors type, and the teacher key.
    config = uvicorn.Config(
        app,
        loop=LOOP,
        http="h11",  # httptools would keep a request's headers however long they grew
        h11_max_incomplete_event_size=MOST_HEAD_BYTES,
        log_level="warning",
        access_log=False,
        timeout_graceful_shutdown=2,
        timeout_keep_alive=30,
    )
    uvicorn.Server(config).run([listener])
