"""Slow work, queued for another process so that pages never wait for it."""

import asyncio
import multiprocessing
import secrets
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import count
from multiprocessing.reduction import ForkingPickler
from typing import Any, Literal

from ...model.errors import NotFoundError, UnavailableError, WordlensError
from .journal import Journal, Note
from .line import TEACHER, Line
from .worker import Task, logged, serve

State = Literal["queued", "running", "done", "failed", "stopped"]

KEPT_BYTES = 100_000_000
LISTENING_SECONDS = 0.05
"""How often the queue is checked while a worker is silent. Checking more often slows the pages."""
TIDY_SECONDS = 10
NOT_RUN = "Wordlens was closed before this was done, so nothing of it was saved. Start it again."

_event_numbers = count()  # orders events, where a clock could give two the same time


@dataclass(eq=False)
class Job:
    kind: str
    title: str
    key: Hashable
    task: Task | None
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    state: State = "queued"
    progress: Any = None
    reports: int = 0
    """How often `progress` has changed."""
    result: Any = None
    error: WordlensError | None = None
    size: int = 0
    queued_at: int = field(default_factory=lambda: next(_event_numbers))
    ended_at: int | None = None
    tidy: Callable[[], None] | None = None
    """Removes its temporary files, however it ends, once no worker can be using them."""
    kept: Callable[[], Any] | None = None
    """Returns the result from disk, in case the worker saved it just before it was killed."""
    stopping: bool = False
    is_shared: bool = False
    """Whether visitors without the key may see it."""
    owner: str = TEACHER
    """In whose turn a shared worker runs it."""
    has_begun: bool = False

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    async def settle(self, seconds: float) -> None:
        """Wait for the end, but no longer than this, and without holding a thread."""
        start = time.monotonic()
        while self.active and (waited := time.monotonic() - start) < seconds:
            await asyncio.sleep(0.005 if waited < 0.2 else 0.02)  # most answers take one pass


def current(jobs: Sequence[Job]) -> list[Job]:
    """The jobs that are still worth showing: those that had not ended when the last was queued."""
    last = max((job.queued_at for job in jobs), default=0)
    return [job for job in jobs if job.ended_at is None or job.ended_at > last]


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, far_end = context.Pipe()
        self.process = context.Process(target=serve, args=(far_end,), daemon=True)
        self.process.start()
        far_end.close()
        self.places: dict[str, int] = {}
        """What it was last told about the order of its jobs."""

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


class JobQueue:
    """At most `limit` jobs wait or run, and the last `remembered` finished ones stay to be read.

    The teacher's jobs are counted apart from the others, so that a class cannot shut them out.

    A `shared` worker lives on, and serves the jobs' owners as a `Line` says. Otherwise each job has
    a process to itself, which gives its memory back at the end and can be killed at any moment.
    """

    def __init__(
        self,
        name: str,
        limit: int,
        remembered: int,
        shared: bool = False,
        journal: Journal | None = None,
    ) -> None:
        self._name, self.limit, self._remembered, self._shared = name, limit, remembered, shared
        self._journal = journal
        self._jobs: list[Job] = []
        self._sent: dict[str, Job] = {}
        self._line = Line()
        self._worker: _Worker | None = None
        self._changed = threading.Condition()
        self._manager: threading.Thread | None = None
        self._closed = False

    @property
    def jobs(self) -> list[Job]:
        return list(self._jobs)

    def submit(
        self,
        kind: str,
        title: str,
        task: Task,
        key: Hashable = None,
        tidy: Callable[[], None] | None = None,
        kept: Callable[[], Any] | None = None,
        owner: str = TEACHER,
    ) -> Job:
        """Queue a task, unless one with the same key is under way or its result is still kept."""
        with self._changed:
            if self._closed:
                raise UnavailableError("The server is stopping.")
            for job in self._jobs if key is not None else ():
                if job.key == key and (job.active or (self._shared and job.state == "done")):
                    return job
            rivals = (job for job in self._jobs if (job.owner == TEACHER) == (owner == TEACHER))
            if sum(job.active for job in rivals) >= self.limit:
                raise UnavailableError(
                    f"The {self._name} queue is full, with {self.limit} jobs. Try again shortly."
                )
            job = Job(kind, title, key, task, tidy=tidy, kept=kept, owner=owner)
            self._jobs.append(job)
            if self._journal:
                self._journal.add(Note(job.id, kind, title, job.queued_at))
            if self._manager is None:
                self._manager = threading.Thread(target=self._manage, daemon=True)
                self._manager.start()
            self._changed.notify_all()
            return job

    def places(self) -> dict[str, int]:
        """How many people are ahead of each unfinished job, by its id."""
        with self._changed:
            owners = {job.id: job.owner for job in self._jobs if job.active}
            ahead_of = self._line.places(owners.values())
        return {job_id: ahead_of[owner] for job_id, owner in owners.items()}

    def recall(self, kept: Callable[[str, str], Any]) -> None:
        """List the jobs that an earlier server left unfinished.

        Given a job's kind and title, `kept` returns its result if that was saved after all.
        """
        notes = self._journal.take_left() if self._journal else []
        jobs = [Job(note.kind, note.title, None, None, note.id) for note in notes]
        with self._changed:
            self._jobs += jobs
            for job in jobs:
                if result := kept(job.kind, job.title):
                    self._finish(job, "done", result=result)
                else:
                    self._finish(job, "failed", error=UnavailableError(NOT_RUN))

    def find(self, job_id: str) -> Job:
        for job in self.jobs:
            if job.id == job_id:
                return job
        raise NotFoundError(
            "There is no such job. Wordlens may have restarted since it began, so start it again."
        )

    def stop(self, job: Job) -> None:
        with self._changed:
            never_ran = job.state == "queued"
            if job.kept and job.state == "running":
                job.stopping = True  # whether it saved is known only once its worker has ended
            else:
                self._finish(job, "stopped")
        if never_ran:
            self._tidy(job)

    def stop_and_wait(self, job_id: str) -> Job:
        """Returns once the job has ended and its temporary files are gone."""
        self.stop(job := self.find(job_id))
        with self._changed:
            self._changed.wait_for(lambda: not (job.active or job.tidy), TIDY_SECONDS)
        return job

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for job in self.jobs:
                self.stop(job)
            self._changed.notify_all()
        if self._manager:
            self._manager.join()

    def _manage(self) -> None:
        """The one thread that talks to the worker."""
        while not self._closed:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._closed or self._sent or any(job.active for job in self._jobs)
                )
            try:
                self._drop_finished()
                self._send_queued()
                self._send_places()
                if self._worker and self._sent and self._worker.connection.poll(LISTENING_SECONDS):
                    self._receive(self._worker.connection.recv_bytes())
            except (EOFError, OSError):
                self._end_worker(
                    "The worker process ended before its work did, perhaps because the computer "
                    "ran out of memory."
                )
            except Exception as error:  # if this thread ended, every later job would wait for ever
                self._end_worker(logged(error))
        self._end_worker()

    def _drop_finished(self) -> None:
        for job in [job for job in self._sent.values() if job.stopping or not job.active]:
            if not self._shared:
                self._end_worker()
                return
            del self._sent[job.id]
            if self._worker and job.state == "stopped":
                self._worker.connection.send(("drop", job.id))

    def _send_queued(self) -> None:
        for job in [job for job in self.jobs if job.state == "queued"]:
            with self._changed:
                if job.state != "queued" or (self._sent and not self._shared):
                    continue
                job.state, task = "running", job.task
            if self._worker and not self._sent and not self._worker.process.is_alive():
                self._end_worker()
            self._sent[job.id] = job
            self._worker = self._worker or _Worker()
            self._send_places()
            self._worker.connection.send(("start", (job.id, task)))

    def _send_places(self) -> None:
        if self._shared and self._worker and self._sent:
            places = self.places()
            if not places.items() <= self._worker.places.items():
                self._worker.connection.send(("places", places))
                self._worker.places = places

    def _receive(self, message: bytes) -> None:
        job_id, kind, payload = ForkingPickler.loads(message)
        if job := self._sent.get(job_id):
            job.size = max(job.size, len(message))
            if kind == "step":
                job.has_begun = True
                with self._changed:
                    self._line.note_step(job.owner, payload)
            elif kind == "progress":
                job.progress = payload
                job.reports += 1
            elif kind == "done":
                self._finish(job, "done", result=payload)
            else:
                self._finish(job, "failed", error=payload)

    def _finish(
        self, job: Job, state: State, result: Any = None, error: WordlensError | None = None
    ) -> None:
        with self._changed:
            if not job.active:
                return
            job.ended_at = next(_event_numbers)
            job.result, job.error, job.task, job.state = result, error, None, state
            self.places()  # its owner leaves the line now, even if they ask again at once
            if self._journal:
                is_lost = self._closed and state != "done"
                (self._journal.leave if is_lost else self._journal.remove)(job.id)
            earlier = [other for other in self._jobs if not other.active and other is not job]
            while earlier and (
                len(earlier) >= self._remembered or sum(old.size for old in earlier) > KEPT_BYTES
            ):
                self._jobs.remove(earlier.pop(0))
            self._changed.notify_all()

    def _end_worker(self, fault: str | None = None) -> None:
        if self._worker:
            self._worker.end()
        self._worker = None
        while self._sent:
            job = self._sent.popitem()[1]
            if job.active and job.kept and (result := _guarded(job.kept)):
                self._finish(job, "done", result=result)
            elif fault:
                self._finish(job, "failed", error=UnavailableError(fault))
            else:
                self._finish(job, "stopped")
            self._tidy(job)

    def _tidy(self, job: Job) -> None:
        if tidy := job.tidy:
            _guarded(tidy)
            with self._changed:
                job.tidy = None
                self._changed.notify_all()


def _guarded(action: Callable[[], Any]) -> Any:
    """Log any exception, which must not end the thread that every job depends on."""
    try:
        return action()
    except Exception as error:
        logged(error)
        return None
