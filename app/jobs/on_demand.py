"""Work that any visitor may cause: done once for all who ask, and only while one still does."""

import asyncio
import time
from collections.abc import Hashable
from contextvars import ContextVar

from starlette.requests import Request

from ...model.errors import UnavailableError
from .job_queue import Job, JobQueue
from .worker import Task

FORGOTTEN_AFTER_SECONDS = 4.0
JOBS_PER_SEAT, JOBS_PER_CROWD = 8, 24

caller: ContextVar[Request] = ContextVar("caller")
"""The request on whose behalf work is being asked for."""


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
        state = caller.get().state
        who = getattr(state, "browser", "")  # set only where browsers are limited
        own = sum(job.active and job.title == who for job in self.queue.jobs)
        if who and own >= (JOBS_PER_SEAT if state.seat else JOBS_PER_CROWD):
            raise UnavailableError("This browser already has several questions in the lab's queue.")
        return self.queue.submit("on demand", who, task, key)

    def peek(self, key: Hashable) -> Job | None:
        """The latest job with this key, without showing any interest in it."""
        return next((job for job in reversed(self.queue.jobs) if job.key == key), None)

    async def finished(self, key: Hashable, task: Task) -> Job:
        while (job := self.ask(key, task)).active:
            await job.settle(1)
            if job.active and await caller.get().is_disconnected():
                raise UnavailableError("Nobody is waiting for this answer any more.")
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
