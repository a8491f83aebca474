"""Start-up, the weight of the first page, and the server's memory."""

import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial

from .tools import Browser, Row, Server, chromium, in_turns, serving


def launch_ratio() -> float:
    seconds = []

    def launch() -> None:
        start = time.perf_counter()
        with serving() as server:
            Browser(server).get("/")
            seconds.append(time.perf_counter() - start)  # without the time that it takes to stop

    bare = partial(
        subprocess.run, [sys.executable, "-c", "import os, torch; os._exit(0)"], check=True
    )
    importing = in_turns({"launch": launch, "bare": bare}, rounds=5)["bare"]
    return sorted(seconds)[2] / importing


def first_load(server: Server) -> Iterator[Row]:
    sizes: dict[str, float] = {}
    fetched: Counter[str] = Counter()
    with chromium() as browser:
        page = browser.new_page()
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        urls: dict[str, str] = {}
        network.on(
            "Network.requestWillBeSent",
            lambda event: urls.update({event["requestId"]: event["request"]["url"]}),
        )
        network.on(
            "Network.loadingFinished",
            lambda event: sizes.update({event["requestId"]: event["encodedDataLength"]}),
        )
        page.goto(f"http://127.0.0.1:{server.port}/", wait_until="networkidle")
        yield "First load, MB over the wire", sum(sizes.values()) / 1e6, "under 2"
        for path in ("/word", "/attention", "/probe", "/"):
            page.goto(f"http://127.0.0.1:{server.port}{path}", wait_until="networkidle")
    fetched.update(urls[id] for id, size in sizes.items() if size and "/static/" in urls[id])
    yield (
        "Static files fetched twice in five page loads",
        sum(count > 1 for count in fetched.values()),
        "0",
    )


def measure() -> Iterator[Row]:
    yield "Launch to first page, × import torch", launch_ratio(), "at most 2"
    with serving() as server:
        yield from first_load(server)
        for path in (
            "/?experiment=tuned",
            "/?labels=number",
            "/evidence",
            "/lessons",
            "/attention/learn",
        ):
            Browser(server).get(path)
        yield (
            "Resident MB, with both experiments open and the probe loaded",
            server.megabytes,
            "under 500",
        )
