"""Work that any visitor may cause: done once for all who ask, and only while one still does."""

import asyncio
import time
from collections.abc import Hashable
from contextvars import ContextVar

from ..model.errors import UnavailableError
from .jobs import Job, JobQueue
from .worker import Task

FORGOTTEN_AFTER_SECONDS = 4.0
JOBS_PER_ASKER = 8

asker: ContextVar[str] = ContextVar("asker", default="")
"""The browser behind this request, where browsers are limited."""


class OnDemand:
    """Use it from the event loop only."""

    def __init__(self, queue: JobQueue) -> None:
        self.queue = queue
        self._wanted: dict[Hashable, tuple[Job, float]] = {}

    def ask(self, key: Hashable, task: Task) -> Job:
        # A failure is remembered too, or whoever polls for it would only ever start it again.
        job = self._wanted[key][0] if key in self._wanted else self._submit(key, task)
        self._wanted[key] = (job, time.monotonic())
        return job

    def _submit(self, key: Hashable, task: Task) -> Job:
        who = asker.get()
        if (
            who
            and sum(job.active and job.title == who for job in self.queue.jobs) >= JOBS_PER_ASKER
        ):
            raise UnavailableError("This browser already has several questions in the lab's queue.")
        return self.queue.submit("on demand", who, task, key)

    def peek(self, key: Hashable) -> Job | None:
        """The latest job with this key, without showing any interest in it."""
        return next((job for job in reversed(self.queue.jobs) if job.key == key), None)

    async def finished(self, key: Hashable, task: Task) -> Job:
        while (job := self.ask(key, task)).active:
            await job.settle(1)
        if job.error:
            raise job.error.with_traceback(None)
        return job

    async def drop_forgotten_work(self) -> None:
        """Runs for as long as the server does."""
        while True:
            await asyncio.sleep(0.5)
            for key, (job, asked) in list(self._wanted.items()):
                if time.monotonic() - asked > FORGOTTEN_AFTER_SECONDS:
                    del self._wanted[key]
                    self.queue.stop(job)
