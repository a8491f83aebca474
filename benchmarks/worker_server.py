"""An experiment: Wordlens's own command, with students' typed pages rendered in two more processes.

It shows the most that workers could gain. It is not fit to use: a worker knows nothing of the room
or the lab, so its pages can be out of date, and one that dies is not replaced.
"""

import asyncio
import multiprocessing
import os
import tempfile
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from fastapi import Request, Response
from threadpoolctl import threadpool_limits

from wordlens.app.cli import main
from wordlens.app.factory import create_app
from wordlens.app.rendering.page import Page
from wordlens.app.routes import showing
from wordlens.app.settings import Settings
from wordlens.app.views import site

WORKERS = 2
VIEWS = {view.path: view for view in (site.HEATMAPS, site.STEPS, site.WRITE, site.NEIGHBOURS)}
SENT = ("type", "method", "path", "root_path", "query_string", "headers", "state")

respond_here = showing.respond
idle: asyncio.Queue[Connection] = asyncio.Queue()


def work(connection: Connection) -> None:
    threadpool_limits(1)
    with tempfile.TemporaryDirectory() as home, asyncio.Runner() as runner, suppress(EOFError):
        services = create_app(Settings(home=Path(home), classroom=True)).state.services
        while scope := connection.recv():
            page = Page(Request(scope), services.without_key, VIEWS[scope["path"]])
            reply = runner.run(respond_here(page))
            connection.send((reply.body, reply.status_code, dict(reply.headers)))


async def respond_in_a_worker(page: Page) -> Response:
    if page.visitor.role != "student" or page.path not in VIEWS:
        return await respond_here(page)
    connection, loop, is_ready = await idle.get(), asyncio.get_running_loop(), asyncio.Event()
    connection.send({name: page.request.scope[name] for name in SENT})
    loop.add_reader(connection.fileno(), is_ready.set)
    await is_ready.wait()
    loop.remove_reader(connection.fileno())
    os.set_blocking(connection.fileno(), True)  # the loop changed that
    reply = Response(*connection.recv())
    idle.put_nowait(connection)
    return reply


if __name__ == "__main__":
    spawning = multiprocessing.get_context("spawn")
    for _ in range(WORKERS):
        ours, theirs = spawning.Pipe()
        spawning.Process(target=work, args=(theirs,), daemon=True).start()
        idle.put_nowait(ours)
    showing.respond = respond_in_a_worker
    main()
