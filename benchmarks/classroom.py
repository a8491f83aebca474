"""A class on loopback, with heavy work behind it."""

import asyncio
import gc
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import cycle
from typing import Any
from urllib.parse import quote_plus

from wordlens.app.cli.listening import allow_many_connections
from wordlens.model.lab.api import DEFAULT_MODEL, download

from .habits import ROUND_SECONDS, SENTENCES, Habits, reading, tireless
from .students import WHOLE_PAGE, Connection, Record, Student
from .tools import PLAIN_SERVER, TEACHER, Browser, Row, Server, release, serving

SECONDS = 24
ROUNDS = 3
HALL, CROWD = 300, 500
EARLIER_RELEASE = "6716921"
LAB_USERS = 5
FLOOD_CONNECTIONS = 16
SECONDS_A_SCREEN = 6


async def lab_user(tab: Connection, end: float, record: Record, chance: random.Random) -> None:
    while (start := time.monotonic()) < end:
        body = {"prompt": " ".join(chance.choice(SENTENCES)), "candidates": ["her", "him"]}
        await tab.ask("/api/lab/knockout", body)
        record.lab_answers.append(time.monotonic() - start)
        await asyncio.sleep(min(3, end - time.monotonic()))


async def flood(tab: Connection, end: float) -> None:
    while time.monotonic() < end:
        text = f"{'she was happy ' * 31}{random.random()}"  # no two alike, so no cache can answer
        await tab.ask(f"/attention/steps?text={quote_plus(text)}")


async def teach(tab: Connection, end: float) -> None:
    for screen in cycle(range(1, 9)):
        await tab.ask(address := f"/lessons/nouns?screen={screen}", **WHOLE_PAGE)
        await tab.ask("/api/room/show", {"address": address})
        await asyncio.sleep(min(SECONDS_A_SCREEN, end - time.monotonic()))
        if time.monotonic() >= end:
            return


async def project(tab: Connection, end: float) -> None:
    """The projector shows the maps as training moves them."""
    while time.monotonic() < end:
        await tab.ask("/train", **WHOLE_PAGE)
        await asyncio.sleep(0.45)


async def count_from_when_all_have_begun(server: Server, record: Record) -> None:
    await asyncio.sleep(ROUND_SECONDS)
    record.seconds.clear()
    before = server.processor_seconds
    await asyncio.sleep(SECONDS)
    record.server_cores = (server.processor_seconds - before) / SECONDS


@dataclass(frozen=True)
class Classroom:
    server: Server

    def lesson(self, habits: Habits, students: int, seed: int, flooded: bool = False) -> Record:
        """Give a server each seed only once, or its cache would answer."""
        teacher = Browser(self.server, **TEACHER)
        teacher.ask("/room/empty", "")
        question = {"question": "Nouns?", "options": ["Yes", "No"]}
        poll = teacher.json("/api/room/ask", question)["poll"]
        job = teacher.json("/api/train", "recipe=reference&steps=20000")["id"]
        record = asyncio.run(self._sit(habits, students, seed, poll, flooded))
        teacher = Browser(self.server, **TEACHER)
        if teacher.json(f"/api/jobs/{job}")["state"] != "running":
            record.errors.append("the training job did not last")
        teacher.ask(f"/train/{job}/stop", "")
        tally, cast = (
            teacher.json(f"/api/room/tally?poll={poll}")["votes"],
            [*record.votes.values()],
        )
        record.lost_votes = sum(
            abs(count - cast.count(option)) for option, count in enumerate(tally)
        )
        return record

    async def _sit(self, habits: Habits, count: int, seed: int, poll: str, flooded: bool) -> Record:
        record, server = Record(), self.server
        everyone = [Student(server, record, number, seed) for number in range(count + 1)]
        for student in everyone:
            await student.join()
        *students, flooder = everyone
        own_tabs = [Connection(server, record, TEACHER) for _ in range(2)]
        end = time.monotonic() + ROUND_SECONDS + SECONDS
        await asyncio.gather(
            count_from_when_all_have_begun(server, record),
            teach(own_tabs[0], end),
            project(own_tabs[1], end),
            *(student.follow(count, end) for student in students),
            *(student.work(habits, poll, end) for student in students),
            *(
                lab_user(student.new_tab(), end, record, random.Random(f"{at} {seed}"))
                for at, student in enumerate(students[:LAB_USERS])
            ),
            *(flood(flooder.new_tab(), end) for _ in range(FLOOD_CONNECTIONS * flooded)),
        )
        for student in everyone:
            student.leave()
        for tab in own_tabs:
            tab.close()
        return record


def measure() -> Iterator[Row]:
    download(DEFAULT_MODEL)
    allow_many_connections()
    gc.freeze()  # a full collection here would stall every student at once
    with serving("--classroom") as server:
        room = _warmed_up(server)
        yield from _readers(room)
        yield from _against_others(room)
        small, flooded = room.lesson(tireless, 60, 20), room.lesson(tireless, 60, 21, flooded=True)
        yield from _described("60 tireless students", [small])
        yield "The same and one who floods, 95th percentile in ms", flooded.p95, ""
        workers = (child for child in server.process.children() if child.nice() == 0)
        yield "Resident MB at the end", server.megabytes, ""
        yield (
            "The same for its page workers",
            sum(own.memory_info().rss for own in workers) / 1e6,
            "",
        )


def _readers(room: Classroom) -> Iterator[Row]:
    seeds = iter(range(1, 10))
    records: dict[int, list[Record]] = defaultdict(list)
    for students in (*[30, HALL] * ROUNDS, 400, CROWD):
        records[students].append(room.lesson(reading, students, next(seeds)))
    for students, own in records.items():
        yield from _described(f"{students} readers", own)
    few, many = (statistics.median(record.p95 for record in records[size]) for size in (30, HALL))
    yield f"{HALL} readers, 95th percentile × that of 30", many / few, "at most 3"


def _against_others(room: Classroom) -> Iterator[Row]:
    """There are enough students to keep even the fastest server busy."""
    with ExitStack() as stack:

        def started(**how: Any) -> Classroom:
            return _warmed_up(stack.enter_context(serving("--classroom", **how)))

        earlier = started(PYTHONPATH=stack.enter_context(release(EARLIER_RELEASE)))
        rooms = (room, earlier, started(program=PLAIN_SERVER, WITHOUT="workers"))
        rounds = [[each.lesson(tireless, CROWD, 10 + at) for each in rooms] for at in range(ROUNDS)]
        ours, theirs, alone = zip(*rounds, strict=True)
        yield from _described(f"{CROWD} tireless students", ours)
        yield from _described(f"The same on {EARLIER_RELEASE}", theirs)
        yield from _described("The same without workers", alone)
        yield f"Pages a second, × {EARLIER_RELEASE}", _gain(ours, theirs), "at least 1.5"
        yield "Pages a second, × those without workers", _gain(ours, alone), "at least 1.5"
        for who, other in ((f"on {EARLIER_RELEASE}", earlier), ("without workers", rooms[2])):
            yield from _described(f"{HALL} readers {who}", [other.lesson(reading, HALL, 2)])
        for trick in ("quick pages", "undisturbed threads"):
            plain = started(program=PLAIN_SERVER, WITHOUT=f"workers or {trick}")
            gain = _gain(alone[:1], [plain.lesson(tireless, CROWD, 10)])
            yield f"Without workers, pages a second × those without {trick}", gain, ""


def _gain(ours: Sequence[Record], others: Sequence[Record]) -> float:
    pairs = zip(ours, others, strict=True)
    return statistics.median(len(own.pages) / len(other.pages) for own, other in pairs)


def _warmed_up(server: Server) -> Classroom:
    Browser(server).ask("/api/lab/order", {"text": "load the model first"})
    room = Classroom(server)
    room.lesson(reading, 100, 0)  # so that it has loaded what it imports late, and has its workers
    return room


def _described(who: str, records: Sequence[Record]) -> Iterator[Row]:
    middle = sorted(records, key=lambda record: record.p95)[len(records) // 2]
    yield f"{who}, 95th percentile in ms", middle.p95, ""
    yield f"{who}, pages a second", len(middle.pages) / SECONDS, ""
    yield f"{who}, those that they asked for themselves", len(middle.own_pages) / SECONDS, ""
    yield f"{who}, cores that the main process used", middle.server_cores, ""
    yield f"{who}, median seconds for a knock-out", statistics.median(middle.lab_answers), ""
    faults = sum(len(record.errors) + record.lost_votes for record in records)
    yield f"{who}, errors and lost votes", faults, "0"
