"""Simulated students. They share the server's cores, so their client is as light as can be."""

import asyncio
import json
import random
import statistics
import time
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from wordlens.model.api import Library, shipped_corpus
from wordlens.model.text.user_input import example_sentences

from .tools import TEACHER, Server

SENTENCES = [text.split() for text in example_sentences(shipped_corpus("novels"), 5000)]
EVERYDAY_WORDS = Library().space("everyday").words[:5000]
ROUND_SECONDS = 16
"""About how long a student takes to do each thing once. They begin spread over as long."""
WHOLE_PAGE = {"Accept": "text/html"}


@dataclass
class Record:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """Of each page, by what the student was doing."""
    errors: list[str] = field(default_factory=list)
    votes: dict[int, int] = field(default_factory=dict)
    lab_answers: list[float] = field(default_factory=list)
    lost_votes: int = 0
    server_cores: float = 0

    @property
    def pages(self) -> list[float]:
        return [page for pages in self.seconds.values() for page in pages]

    @property
    def p95(self) -> float:
        return statistics.quantiles(self.pages, n=20)[-1] * 1000


class Connection:
    """One request at a time, for replies that state their length."""

    def __init__(self, server: Server, record: Record, headers: dict[str, str]) -> None:
        self._port, self._record, self.headers = server.port, record, dict(headers)
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def ask(self, path: str, body: Any = None, **headers: str) -> bytes | None:
        """None, with a note in the record, unless it succeeded."""
        try:
            status, content = await self._exchange(path, body, headers)
        except (OSError, EOFError) as error:
            self.close()
            status, content = repr(error), b""
        if not status.startswith("2"):
            self._record.errors.append(f"{path[:40]}: {status}")
            return None
        return content

    async def _exchange(self, path: str, body: Any, more: dict[str, str]) -> tuple[str, bytes]:
        self._streams = self._streams or await asyncio.open_connection("127.0.0.1", self._port)
        reader, writer = self._streams
        sent = "" if body is None else json.dumps(body)
        headers = {"Host": "127.0.0.1", "Accept-Encoding": "gzip", **self.headers, **more}
        if sent:
            headers |= {"Content-Type": "application/json", "Content-Length": str(len(sent))}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        writer.write(f"{'POST' if sent else 'GET'} {path} HTTP/1.1\r\n{lines}\r\n{sent}".encode())
        first, *rest = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        got = dict(line.split(": ", 1) for line in rest)
        if "set-cookie" in got:
            self.headers["Cookie"] = got["set-cookie"].partition(";")[0]
        return first.split()[1], await reader.readexactly(int(got.get("content-length", 0)))

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None


class Student:
    """Follows the teacher in one tab, and works in another. A real one does only one at a time."""

    def __init__(self, server: Server, record: Record, number: int) -> None:
        self._server, self._record, self._number = server, record, number
        self._chance = random.Random(f"{number} {time.time()}")  # or a later run would be cached
        self._tabs = [Connection(server, record, {})]

    async def join(self) -> None:
        """With the teacher key, or all these joins from one address would be slowed."""
        await self._tabs[0].ask("/api/room/join", {}, **TEACHER)

    def new_tab(self) -> Connection:
        self._tabs.append(Connection(self._server, self._record, self._tabs[0].headers))
        return self._tabs[-1]

    def leave(self) -> None:
        for tab in self._tabs:
            tab.close()

    async def follow(self, end: float) -> None:
        tab, reached = self._tabs[0], None
        await asyncio.sleep(self._chance.random())
        while (start := time.monotonic()) < end:
            room = json.loads(await tab.ask("/api/room") or "null")
            if room and room["version"] != reached:
                reached = room["version"]
                await self._page(tab, "following", room["address"], end)
            await asyncio.sleep(start + 1 - time.monotonic())

    async def work(self, poll: str, end: float) -> None:
        """Types a word every half second, looks one up, writes, searches and votes, in turn."""
        tab, chance = self.new_tab(), self._chance

        async def page(doing: str, path: str, pause: float) -> None:
            await self._page(tab, doing, path, end)
            await self._pause(pause, end)

        await asyncio.sleep(chance.uniform(0, ROUND_SECONDS))
        while time.monotonic() < end:
            words = chance.choice(SENTENCES)
            for typed in range(1, len(words) + 1):
                await page("typing", f"/attention?text={'+'.join(words[:typed])}", 0.5)
            await page("looking up", f"/word?word={chance.choice(words)}", 2)
            for seed in range(2):
                await page("writing", f"/write?text={'+'.join(words[:4])}&seed={seed}", 2)
            word = chance.choice(EVERYDAY_WORDS)
            for typed in range(1, 4):
                await page(
                    "completing", f"/word/completions?word={word[:typed]}&space=everyday", 0.2
                )
            await page("searching", f"/word?word={word}&space=everyday", 2)
            option = chance.randrange(2)
            if await tab.ask("/api/room/vote", {"poll": poll, "option": option}):
                self._record.votes[self._number] = option
            await self._pause(3, end)

    async def _page(self, tab: Connection, doing: str, path: str, end: float) -> None:
        if (start := time.monotonic()) < end:
            await tab.ask(path, **WHOLE_PAGE)
            self._record.seconds[doing].append(time.monotonic() - start)

    async def _pause(self, seconds: float, end: float) -> None:
        await asyncio.sleep(min(self._chance.uniform(0.5, 1.5) * seconds, end - time.monotonic()))
