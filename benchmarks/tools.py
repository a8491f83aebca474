"""Timing in turns, watching a process's memory, and a server on loopback."""

import http.client
import json
import os
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import psutil

Row = tuple[str, float, str]
"""What was measured, the figure, and its target if it has one."""

WORDLENS = (sys.executable, "-m", "wordlens.app")
PLAIN_SERVER = (sys.executable, "-m", "benchmarks.plain_server")
KEY = secrets.token_urlsafe()
TEACHER = {"Authorization": f"Bearer {KEY}"}


def in_turns(
    ways: Mapping[str, Callable[[], object]], rounds: int, rest: float = 0
) -> dict[str, float]:
    """Each way's median seconds. They take turns, so that other work slows all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(rounds):
        for name, way in ways.items():
            time.sleep(rest)
            start = time.perf_counter()
            way()
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(times) for name, times in seconds.items()}


def run_watched(*command: str) -> tuple[float, float]:
    """A command's seconds, and its peak resident gigabytes, sampled every 10 ms."""
    peak, start = 0, time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        while child.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, child.memory_info().rss)
            time.sleep(0.01)
    if child.returncode:
        raise RuntimeError(f"This failed: {' '.join(command)}")
    return time.perf_counter() - start, peak / 1e9


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process

    @property
    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6

    @property
    def processor_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])


@contextmanager
def running(*command: str, **variables: str) -> Iterator[Server]:
    """A server whose first line names its address."""
    with psutil.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | variables
    ) as process:
        try:
            yield Server(int(re.findall(r":(\d+)/", process.stdout.readline())[0]), process)
        finally:
            process.terminate()


@contextmanager
def serving(*flags: str, program: Sequence[str] = WORDLENS, **variables: str) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as home:
        options = ("--host", "127.0.0.1", "--port", "0", "--no-browser", "--home", home)
        with running(*program, "serve", *options, *flags, WORDLENS_KEY=KEY, **variables) as server:
            yield server


@contextmanager
def release(commit: str) -> Iterator[str]:
    """The PYTHONPATH under which a server runs that commit's code, with today's libraries."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit], capture_output=True, check=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield f"{folder}/.typing"


class Browser:
    """The standard library's client, since a heavier one would take the server's processor time."""

    def __init__(self, server: Server, **headers: str) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
        self.headers = {"Accept-Encoding": "gzip", **headers}

    def ask(self, path: str, body: Any = None, **headers: str) -> tuple[int, bytes]:
        """A dict is posted as JSON, and a string as a form."""
        if body is not None:
            kind = "x-www-form-urlencoded" if isinstance(body, str) else "json"
            headers["Content-Type"] = f"application/{kind}"
            body = body if isinstance(body, str) else json.dumps(body)
        self._connection.request(
            "GET" if body is None else "POST", path, body, self.headers | headers
        )
        reply = self._connection.getresponse()
        if cookie := reply.getheader("set-cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        return reply.status, reply.read()

    def send(self, path: str) -> None:
        """Asks without waiting for the reply."""
        self._connection.request("GET", path, headers=self.headers)

    def hang_up(self) -> None:
        self._connection.close()

    def get(self, path: str, **headers: str) -> bytes:
        status, content = self.ask(path, **headers)
        if status != 200:
            raise RuntimeError(f"{path} answered {status}.")
        return content

    def json(self, path: str, body: Any = None) -> Any:
        return json.loads(self.ask(path, body, **{"Accept-Encoding": "identity"})[1])


@contextmanager
def chromium() -> Iterator[Any]:
    from shutil import which

    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=which("chromium") or which("chromium-headless-shell"),
            args=[*quiet, "--disable-gpu"],
        )
