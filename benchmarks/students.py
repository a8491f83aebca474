"""Simulated students. They share the server's cores, so their client is as light as can be."""

import asyncio
import json
import math
import random
import statistics
import time
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from .habits import ROUND_SECONDS, Action, Habits
from .tools import TEACHER, Server

WHOLE_PAGE = {"Accept": "text/html"}
POLLS_A_SECOND = 100
"""As in `static/room.js`."""
UNSEEN = ("wide folds", "narrow folds", "wide folds", "narrow folds", "wide")
"""What their browsers say that they are not showing. Three in five are phones, and one in five
has something unfolded."""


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
    def own_pages(self) -> list[float]:
        """Without the followed pages and the completions, which cost little."""
        own = self.seconds.keys() - {"following", "completing"}
        return [page for doing in own for page in self.seconds[doing]]

    @property
    def p95(self) -> float:
        return statistics.quantiles(self.own_pages, n=20)[-1] * 1000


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
    """Follows the teacher in one tab, and works in another. A real one does only one at a time.

    Its requests depend only on its number and the seed, so that any two servers get the same ones.
    """

    def __init__(self, server: Server, record: Record, number: int, seed: int) -> None:
        self._server, self._record, self._number = server, record, number
        self._chance = random.Random(f"{number} {seed}")
        self._polls_at = self._chance.random()
        self._tabs = [Connection(server, record, {"X-Unseen": UNSEEN[number % len(UNSEEN)]})]

    async def join(self) -> None:
        """With the teacher key, or all these joins from one address would be slowed."""
        await self._tabs[0].ask("/api/room/join", {}, **TEACHER)

    def new_tab(self) -> Connection:
        self._tabs.append(Connection(self._server, self._record, self._tabs[0].headers))
        return self._tabs[-1]

    def leave(self) -> None:
        for tab in self._tabs:
            tab.close()

    async def follow(self, students: int, end: float) -> None:
        tab, reached = self._tabs[0], None
        await asyncio.sleep(self._polls_at * math.ceil(students / POLLS_A_SECOND))
        while (start := time.monotonic()) < end:
            room = json.loads(await tab.ask("/api/room") or "null")
            if room and room["version"] != reached:
                reached = room["version"]
                await self._take(tab, Action("following", room["address"], 0))
            pause = math.ceil(room["present"] / POLLS_A_SECOND) if room else 1
            await asyncio.sleep(min(start + pause, end) - time.monotonic())

    async def work(self, habits: Habits, poll: str, end: float) -> None:
        """Goes through a round of actions and votes, again and again."""
        tab, chance = self.new_tab(), self._chance
        await asyncio.sleep(chance.uniform(0, ROUND_SECONDS))
        while True:
            for action in habits(chance):
                if time.monotonic() >= end:
                    return
                await self._take(tab, action)
                pause = chance.uniform(0.5, 1.5) * action.pause
                await asyncio.sleep(min(pause, end - time.monotonic()))
            option = chance.randrange(2)
            if await tab.ask("/api/room/vote", {"poll": poll, "option": option}):
                self._record.votes[self._number] = option

    async def _take(self, tab: Connection, action: Action) -> None:
        start = time.monotonic()
        await tab.ask(action.address, **WHOLE_PAGE)
        self._record.seconds[action.doing].append(time.monotonic() - start)
