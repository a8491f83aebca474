"""Work that any visitor may start. Identical requests share a job, which stops when all leave."""

import asyncio
import time
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass

from cachetools import TTLCache
from starlette.requests import Request

from ...model.errors import UnavailableError
from .job_queue import Job, JobQueue
from .line import TEACHER
from .worker import Task

FORGOTTEN_AFTER_SECONDS = 4.0
"""Work is dropped after this much silence, unless its pages are known to poll more slowly."""
MISSED_POLLS = 3
LONGEST_SILENCE_SECONDS = 300
REMEMBERED_QUESTIONS = 4096
JOBS_PER_SEAT, JOBS_PER_CROWD = 8, 24
IN_LINE_SECONDS = 0.5
"""A request that is behind someone else's waits no longer, so that its page can show its place."""
POLL_HEADER = "x-seen"
"""Marks a page's poll, and says what that page shows."""
PASSING_HEADER = "x-passing"
"""Marks a request that starts no work, such as one from a slider that may move on."""


@dataclass(frozen=True)
class Asker:
    limited_as: str | None = None
    is_seated: bool = False
    request: Request | None = None

    @property
    def name(self) -> str:
        """Who they are in the line. Outside a room, visitors are told apart by their addresses."""
        if self.request is None or self.request.state.has_key:
            return TEACHER
        return self.limited_as or (self.request.client.host if self.request.client else "unknown")

    @property
    def is_polling(self) -> bool:
        return self.request is not None and POLL_HEADER in self.request.headers

    async def has_left(self) -> bool:
        return self.request is not None and await self.request.is_disconnected()


_NO_BROWSER = Asker()
asker = ContextVar("asker", default=_NO_BROWSER)
"""On whose behalf work is being asked for."""


@dataclass
class _Interest:
    """When one question was last polled, and how slowly. It outlasts a job dropped too soon."""

    asked_at: float
    longest_gap: float = 0
    """Between a reply and the next poll. A slow link or a busy server makes it long."""

    @property
    def ends_at(self) -> float:
        return self.asked_at + max(FORGOTTEN_AFTER_SECONDS, MISSED_POLLS * self.longest_gap)


class OnDemand:
    """Use it from the event loop only."""

    def __init__(self, queue: JobQueue, clock: Callable[[], float] = time.monotonic) -> None:
        self.queue, self._clock = queue, clock
        self._wanted: dict[Hashable, Job] = {}
        self._interests = TTLCache[Hashable, _Interest](
            REMEMBERED_QUESTIONS, LONGEST_SILENCE_SECONDS, clock
        )

    def ask(self, key: Hashable, task: Task) -> Job:
        """The job for this key. Once its failure has been reported, a new request starts it again.

        A page's poll never restarts failed work, and gets the failure however late it comes.
        Otherwise a slow page would restart the work for ever and never see the error.
        """
        if asker.get().is_polling and (interest := self._interests.get(key)):
            interest.longest_gap = max(interest.longest_gap, self._clock() - interest.asked_at)
        job = self._wanted.get(key) or self._failed_for_poll(key)
        if job is None or job.state == "stopped":
            job = self._submit(key, task)
        if asker.get().name == TEACHER:
            job.owner = TEACHER  # even if a student asked it first
        return self._hand_out(job)

    async def within(self, seconds: float, key: Hashable, task: Task) -> Job:
        """The job, once it has ended or that time has passed."""
        job = self.ask(key, task)
        await job.settle(min(seconds, IN_LINE_SECONDS) if self.ahead_of(job) else seconds)
        return self._hand_out(job)

    def ahead_of(self, job: Job) -> int:
        """How many people will be served before this job is."""
        return self.queue.places().get(job.id, 0) if job.active else 0

    def jumps_the_queue(self) -> bool:
        """Whether it is the teacher who is asking, while others have work under way."""
        others = (job for job in self.queue.jobs if job.active and job.owner != TEACHER)
        return asker.get().name == TEACHER and any(others)

    def _hand_out(self, job: Job) -> Job:
        if job.state not in ("failed", "stopped"):
            earlier = self._interests.get(job.key)
            self._interests[job.key] = _Interest(
                self._clock(), earlier.longest_gap if earlier else 0
            )
            self._wanted[job.key] = job
        elif self._wanted.get(job.key) is job:
            del self._wanted[job.key]
        return job

    def _failed_for_poll(self, key: Hashable) -> Job | None:
        job = self.peek(key) if asker.get().is_polling else None
        return job if job and job.state == "failed" else None

    def _submit(self, key: Hashable, task: Task) -> Job:
        who, is_seated = asker.get().limited_as or "", asker.get().is_seated
        own = sum(job.active and job.title == who for job in self.queue.jobs)
        if who and own >= (JOBS_PER_SEAT if is_seated else JOBS_PER_CROWD):
            raise UnavailableError(
                "The model is still working on your earlier questions. Wait a moment, and then "
                "try again."
            )
        return self.queue.submit("on demand", who, task, key, owner=asker.get().name)

    def peek(self, key: Hashable) -> Job | None:
        """The latest job with this key, without starting it or keeping it alive."""
        return next((job for job in reversed(self.queue.jobs) if job.key == key), None)

    async def finished(self, key: Hashable, task: Task) -> Job:
        """It is asked for again if it was dropped while the server was too busy to poll it."""
        while (job := await self.within(1, key, task)).state not in ("done", "failed"):
            if await asker.get().has_left():
                raise UnavailableError("Nobody is waiting for this answer any more.")
        if job.error:
            raise job.error.with_traceback(None)
        return job

    async def drop_forgotten_work(self) -> None:
        """Runs for as long as the server does."""
        while True:
            await asyncio.sleep(0.5)
            self.drop_forgotten_now()

    def drop_forgotten_now(self) -> None:
        """Someone who falls silent in the line keeps their place, until their turn has come."""
        wanted = {key for key in self._wanted if self._is_wanted(key)}
        asking = {self._wanted[key].owner for key in wanted if self._wanted[key].active}
        ahead = self.queue.places()
        for key in self._wanted.keys() - wanted:
            job = self._wanted[key]
            if job.owner in asking or not ahead.get(job.id):
                self.queue.stop(self._wanted.pop(key))

    def _is_wanted(self, key: Hashable) -> bool:
        interest = self._interests.get(key)
        return interest is not None and self._clock() <= interest.ends_at
