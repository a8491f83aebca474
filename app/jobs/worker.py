"""A job queue's worker: a process that runs tasks at low priority.

A task is called with a function for reporting progress. One that returns a generator is run a step
at a time, so that other work can come between its steps. What it yields is its result so far.
"""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler
from queue import SimpleQueue
from typing import Any

import psutil

from ...model.errors import UnavailableError, WordlensError
from ...model.lab.steps import NO_ROOM

Task = Callable[[Callable[[Any], None]], Any]

UNWINDING_SECONDS = 2


def serve(connection: Connection) -> None:
    """Receives (kind, payload), as `Turns.obey` takes them. Sends (id, kind, payload)."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that a task's `finally` runs
    psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19)
    inbox: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(connection, inbox), daemon=True).start()

    turns = Turns(connection.send)
    while True:
        while not (turns.jobs and inbox.empty()):
            turns.obey(*ForkingPickler.loads(inbox.get()))
        turns.step()


class Turns:
    """Runs the jobs of whoever is first in the line.

    Among one person's jobs, a new one goes first, since most are short. The others go round.
    """

    def __init__(self, send: Callable[[tuple[str, str, Any]], None]) -> None:
        self.jobs: dict[str, Generator[bool]] = {}
        self._send = send
        self._places: dict[str, int] = {}
        self._begun: set[str] = set()
        self._without_room: set[str] = set()

    def obey(self, kind: str, payload: Any) -> None:
        if kind == "places":
            self._places = payload
        elif kind == "start":
            job, task = payload
            self.jobs[job] = self._steps(job, task)
        else:
            self._forget(payload)

    def step(self) -> None:
        job, start = min(self.jobs, key=self._rank), time.monotonic()
        self.jobs[job] = self.jobs.pop(job)
        self._without_room.discard(job)
        has_worked = next(self.jobs[job], None)
        if has_worked is None:
            self._forget(job)
        elif has_worked:
            self._begun.add(job)
            self._send((job, "step", time.monotonic() - start))
        else:
            self._without_room.add(job)  # it lets the others pass, so that one of them can end

    def _rank(self, job: str) -> tuple[bool, int, bool]:
        return job in self._without_room, self._places.get(job, 0), job in self._begun

    def _forget(self, job: str) -> None:
        self.jobs.pop(job, None)
        self._begun.discard(job)
        self._without_room.clear()

    def _steps(self, job: str, task: Task) -> Generator[bool]:
        """Yields whether the step did any work."""

        def report(progress: Any) -> None:
            self._send((job, "progress", progress))

        try:
            result = task(report)
            if isinstance(result, Generator):
                steps, result = result, None
                for so_far in steps:
                    if so_far is not None and so_far is not NO_ROOM:
                        report(result := so_far)
                    yield so_far is not NO_ROOM
            self._send((job, "done", result))
        except WordlensError as error:
            self._send((job, "failed", error))
        except Exception as error:
            self._send((job, "failed", UnavailableError(logged(error))))


def logged(error: Exception) -> str:
    """Log an exception, and return a message that is safe to show to a visitor."""
    traceback.print_exception(error)
    return f"The work failed unexpectedly ({type(error).__name__}). The server's log says more."


def _listen(connection: Connection, inbox: SimpleQueue[bytes]) -> None:
    """Read without pause, or server and worker could both be stuck writing to a full pipe.

    A server that is killed outright cannot end its workers, so a worker ends itself when the pipe
    closes. Nobody will tidy up after it then, so the task gets a moment to remove its own files.
    """
    try:
        while True:
            inbox.put(connection.recv_bytes())
    finally:
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(UNWINDING_SECONDS)
        os._exit(1)
