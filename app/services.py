"""What the routes work with, and how they ask for it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

from fastapi import Depends, Request

from ..model.errors import NotFoundError, WordlensError
from ..model.storage.library import Library
from ..model.storage.sharing import OwnWork, shared_part
from .classroom.lesson_folders import open_lesson
from .classroom.room import Room
from .classroom.saving import RoomSaver
from .classroom.unshared import unshared_in_lesson, unshared_in_view
from .classroom.visitors import visitor_of
from .jobs.job_queue import Job, JobQueue
from .jobs.lab_answers import LabAnswers
from .jobs.on_demand import Asker, OnDemand, asker
from .jobs.tasks import ExperimentTasks
from .settings import Settings
from .views.declaration import view_at
from .views.parameters import STATE
from .views.site import SCREEN, VIEWS


@dataclass(frozen=True)
class Services:
    settings: Settings
    library: Library
    training: JobQueue
    """For training, importing and UMAP."""
    tasks: ExperimentTasks
    reading: JobQueue
    """For previews, which must not wait behind training."""
    on_demand: OnDemand
    lab: LabAnswers
    room: Room | None
    room_saver: RoomSaver | None

    @cached_property
    def without_key(self) -> "Services":
        """What a visitor without the key is served from. This alone decides what they can see.

        Where nobody else can reach the server, there is no key, and nothing is kept back.
        """
        if not self.settings.needs_key:
            return self
        return replace(self, library=shared_part(self.library)).censored

    @cached_property
    def censored(self) -> "Services":
        """What pages and saved figures are made from. This alone decides what is censored."""
        if self.settings.uncensored:
            return self
        return replace(self, library=self.library.censored, lab=self.lab.censored())

    def unshared_at(self, address: str) -> list[OwnWork]:
        """What would have to be shared before visitors could see the page at this address."""
        seen, found = self.without_key.library, view_at(address, VIEWS)
        if found is None:
            return []
        view, lesson, query = found
        if view is not SCREEN:
            return unshared_in_view(seen, view, query)
        with suppress(WordlensError):  # a lesson that cannot be opened shows nothing
            return unshared_in_lesson(seen, open_lesson(seen.whole, lesson), STATE.read(query))
        return []

    @property
    def jobs(self) -> list[Job]:
        """The training queue, as far as this visitor may see it.

        Only the teacher sees one that was stopped or failed, since that has no share switch.
        """
        if self.library is self.library.whole:
            return self.training.jobs
        seen = self.library.names()
        shared = (job for job in self.training.jobs if job.is_shared)
        return [job for job in shared if job.active or (job.state == "done" and job.title in seen)]

    def job(self, job_id: str) -> Job:
        job = self.training.find(job_id)
        if job not in self.jobs:
            raise NotFoundError("This job is the teacher's, and they have not shared it.")
        return job


def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services if request.state.has_key else services.without_key


# Dependencies are async, or FastAPI would spend a thread on each, and `asker` would be set in that.
async def _services(request: Request) -> Services:
    visitor = visitor_of(request.scope)
    asker.set(Asker(visitor.limited_as, visitor.seat is not None, request))
    return services_of(request)


Served = Annotated[Services, Depends(_services)]
