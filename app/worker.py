"""The far side of a job queue: a process that runs tasks at low priority.

A task is called with a function for reporting progress. One that returns a generator is stepped
in turn with the others, so long work cannot starve short work; what it yields is its result so far.
"""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Generator
from multiprocessing.connection import Connection
from typing import Any

import psutil

from ..model.errors import UnavailableError, WordlensError

Task = Callable[[Callable[[Any], None]], Any]


def serve(connection: Connection) -> None:
    """Receives (id, task), or (id, None) to drop one. Sends (id, kind, payload)."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19)
    threading.Thread(target=_exit_with_parent, daemon=True).start()

    turns: dict[str, Generator[None]] = {}
    fresh: list[str] = []
    while True:
        while connection.poll(0 if turns else None):
            try:
                job, task = connection.recv()
            except EOFError:
                return
            if task is None:
                turns.pop(job, None)
            else:
                turns[job] = _slices(job, task, connection)
                fresh.append(job)
        # New work goes first, since most of it is short. Other work goes round.
        fresh = [job for job in fresh if job in turns]
        job = fresh.pop(0) if fresh else next(iter(turns))
        slices = turns.pop(job)
        if next(slices, "finished") is None:
            turns[job] = slices


def _slices(job: str, task: Task, connection: Connection) -> Generator[None]:
    def report(progress: Any) -> None:
        connection.send((job, "progress", progress))

    try:
        result = task(report)
        if isinstance(result, Generator):
            steps, result = result, None
            for so_far in steps:
                if so_far is not None:
                    report(result := so_far)
                yield
        connection.send((job, "done", result))
    except WordlensError as error:
        connection.send((job, "failed", error))
    except Exception as error:
        traceback.print_exc()
        cause = (
            f"The work failed unexpectedly ({type(error).__name__}). The server's log says more."
        )
        connection.send((job, "failed", UnavailableError(cause)))


def _exit_with_parent() -> None:
    """A server that is killed outright cannot end its workers, so they watch for it."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
