"""A slow page holds up nobody else."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from anyio.from_thread import start_blocking_portal
from starlette.requests import Request

from wordlens.app.routes.threads import in_thread, join_line
from wordlens.app.routes.words import probe


def test_others_are_answered_while_a_page_takes_long(serve, monkeypatch):
    client, begun, may_end, examine = (
        serve(),
        threading.Event(),
        threading.Event(),
        probe.examine_probe,
    )

    def slowly(*arguments):
        begun.set()
        assert may_end.wait(20)
        return examine(*arguments)

    monkeypatch.setattr(probe, "examine_probe", slowly)
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(client.get, "/probe")
        assert begun.wait(20)
        assert client.get("/attention").status_code == 200
        assert not slow.done()
        may_end.set()
        assert slow.result().status_code == 200


def test_the_loop_goes_round_between_pages():
    happened = []

    async def crowd():
        pages = asyncio.gather(*(in_thread(happened.append, "page") for _ in range(3)))
        while not pages.done():
            happened.append("poll")
            await asyncio.sleep(0)

    with start_blocking_portal() as portal:
        portal.call(crowd)
    assert happened.count("page") == 3 and ("page", "page") not in pairwise(happened)


def test_the_lesson_goes_first_and_a_page_that_nobody_waits_for_is_dropped():
    rendered = []

    async def ask(name, message="http.request", goes_first=False):
        async def receive():
            return {"type": message}

        join_line(Request({"type": "http"}, receive), goes_first)
        await in_thread(rendered.append, name)

    async def crowd():
        pages = (ask("s"), ask("sh", "http.disconnect"), ask("she"), ask("lesson", goes_first=True))
        await asyncio.gather(*pages, return_exceptions=True)

    with start_blocking_portal() as portal:
        portal.call(crowd)
    assert rendered == ["lesson", "s", "she"]
