"""A job queue's worker: a process that runs tasks at low priority.

A task is called with a function for reporting progress. One that returns a generator is stepped
in turn with the others, so long work cannot starve short work; what it yields is its result so far.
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

Task = Callable[[Callable[[Any], None]], Any]

UNWINDING_SECONDS = 2


def serve(connection: Connection) -> None:
    """Receives (id, task), or (id, None) to drop one. Sends (id, kind, payload)."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that a task's `finally` runs
    psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19)
    inbox: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(connection, inbox), daemon=True).start()

    turns: dict[str, Generator[None]] = {}
    fresh: list[str] = []
    while True:
        while not (turns and inbox.empty()):
            job, task = ForkingPickler.loads(inbox.get())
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
        connection.send((job, "failed", UnavailableError(logged(error))))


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
