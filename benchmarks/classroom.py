"""A class on loopback: typing, looking up words and voting, with and without heavy work behind."""

import gc
import os
import random
import secrets
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from urllib.parse import quote_plus

from wordlens.model.api import shipped_corpus
from wordlens.model.lab.api import DEFAULT_MODEL, download
from wordlens.model.text.user_input import example_sentences

from .tools import Browser, Row, Server, serving

SECONDS = 60
LAB_USERS = 5
FLOOD_CONNECTIONS = 16
SENTENCES = [text.split() for text in example_sentences(shipped_corpus("novels"), 200)]


@dataclass
class Record:
    seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    votes: dict[int, int] = field(default_factory=dict)
    lab_answers: list[float] = field(default_factory=list)
    lost_votes: int = 0

    @property
    def p95(self) -> float:
        return statistics.quantiles(self.seconds, n=20)[-1] * 1000


def joined(server: Server) -> Browser:
    browser = Browser(server)
    browser.ask("/api/room/join", {})
    browser.get("/api/room")
    return browser


def student(browser: Browser, number: int, poll: str, end: float, record: Record) -> None:
    """Types a word about every half second, and asks where the teacher is every second."""
    chance, next_tick = random.Random(number), 0.0

    def ask(path: str, body: object = None, **headers: str) -> bool:
        try:
            status = str(browser.ask(path, body, **headers)[0])
        except OSError as error:
            status = repr(error)
        if status != "200":
            record.errors.append(f"{path}: {status}")
        return status == "200"

    def pause(seconds: float) -> None:
        nonlocal next_tick
        until = min(time.monotonic() + chance.uniform(0.5, 1.5) * seconds, end)
        while (now := time.monotonic()) < until:
            if now >= next_tick:
                next_tick = now + 1
                ask("/api/room")
            time.sleep(max(min(until, next_tick) - time.monotonic(), 0))

    def page(path: str) -> None:
        if (start := time.monotonic()) < end:
            ask(path)
            record.seconds.append(time.monotonic() - start)

    while pause(3) or time.monotonic() < end:
        words = chance.choice(SENTENCES)
        for typed in range(1, len(words) + 1):
            page(f"/attention?text={'+'.join(words[:typed])}")
            pause(0.5)
        page(f"/word?word={chance.choice(words)}")
        pause(2)
        if ask("/api/room/vote", {"poll": poll, "option": (option := chance.randrange(2))}):
            record.votes[number] = option


def lab_user(browser: Browser, number: int, end: float, record: Record) -> None:
    chance = random.Random(-number)
    while (start := time.monotonic()) < end:
        body = {"prompt": " ".join(chance.choice(SENTENCES)), "candidates": ["her", "him"]}
        if (status := browser.ask("/api/lab/knockout", body)[0]) != 200:
            record.errors.append(f"the lab: {status}")
        record.lab_answers.append(time.monotonic() - start)
        time.sleep(min(3, max(end - time.monotonic(), 0)))


def flood(browser: Browser, end: float) -> None:
    while time.monotonic() < end:
        browser.ask(f"/attention/steps?text={quote_plus('she was happy ' * 32)}")


def lesson(
    server: Server, teacher: Browser, students: int, heavy: bool = False, flooded: bool = False
) -> Record:
    teacher.ask("/room/empty", "")
    poll = teacher.json("/api/room/ask", {"question": "Nouns?", "options": ["Yes", "No"]})["poll"]
    job = teacher.json("/api/train", "recipe=reference&steps=20000")["id"] if heavy else None
    browsers = [joined(server) for _ in range(students + 1)]
    record, end = Record(), time.monotonic() + SECONDS

    def another_tab(number: int) -> Browser:
        return Browser(server, Cookie=browsers[number].headers["Cookie"])

    with ThreadPoolExecutor(students + LAB_USERS + FLOOD_CONNECTIONS) as pool:
        work = [pool.submit(student, browsers[at], at, poll, end, record) for at in range(students)]
        work += [
            pool.submit(lab_user, another_tab(at), at, end, record)
            for at in range(LAB_USERS * heavy)
        ]
        work += [
            pool.submit(flood, another_tab(-1), end) for _ in range(FLOOD_CONNECTIONS * flooded)
        ]
        while time.monotonic() < end:
            teacher.get("/train")  # the projector, showing the maps as they move
            time.sleep(0.45 if heavy else 1)
        for done in work:
            done.result()
    teacher = Browser(server, **teacher.headers)
    if job and teacher.json(f"/api/jobs/{job}")["state"] != "running":
        record.errors.append("the training job did not last")
    if job:
        teacher.ask(f"/train/{job}/stop", "")
    tally, cast = teacher.json(f"/api/room/tally?poll={poll}")["votes"], list(record.votes.values())
    record.lost_votes = sum(abs(count - cast.count(option)) for option, count in enumerate(tally))
    return record


def measure() -> Iterator[Row]:
    download(DEFAULT_MODEL)
    gc.freeze()  # a full collection here would stall every student at once
    key = os.environ["WORDLENS_KEY"] = secrets.token_urlsafe()
    with serving("--classroom") as server:

        def run(students: int, **conditions: bool) -> Record:
            return lesson(
                server, Browser(server, Authorization=f"Bearer {key}"), students, **conditions
            )

        Browser(server).ask("/api/lab/order", {"text": "load the model first"})
        quiet, heavy = run(60), run(60, heavy=True)
        settled = server.megabytes
        again = run(60, heavy=True)
        growth = server.megabytes / settled
        flooded = run(60, flooded=True)
        records = (quiet, heavy, flooded, again)
        yield "60 students, word and attention requests a second", len(quiet.seconds) / SECONDS, ""
        yield "60 students, 95th percentile in ms", quiet.p95, ""
        yield (
            "With training and the lab, 95th percentile in ms",
            heavy.p95,
            "under 100, or the next",
        )
        yield (
            "With training and the lab, × without",
            heavy.p95 / quiet.p95,
            "at most 5, or the last",
        )
        yield (
            "With training and the lab, median seconds for a knock-out",
            statistics.median(heavy.lab_answers),
            "",
        )
        yield "With one student flooding, × without", flooded.p95 / quiet.p95, ""
        yield "Errors", sum(len(it.errors) for it in records), "0"
        yield "Lost votes", sum(it.lost_votes for it in records), "0"
        yield "Resident memory after a second such minute, × after the first", growth, "about 1"
        for students in (120, 200, 300):
            crowd = run(students, heavy=True)
            yield (
                f"{students} students with training and the lab, 95th percentile in ms",
                crowd.p95,
                "",
            )
            yield (
                f"{students} students, errors and lost votes",
                len(crowd.errors) + crowd.lost_votes,
                "",
            )
