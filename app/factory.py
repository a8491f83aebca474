"""Puts the web app together."""

import asyncio
import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from importlib.metadata import version

from anyio.to_thread import current_default_thread_limiter
from fastapi import Depends, FastAPI
from fastapi.routing import iter_route_contexts
from starlette.middleware.gzip import GZipMiddleware

from ..model.errors import InputError
from ..model.storage.library import DEFAULT_EXPERIMENT, Library
from . import errors
from .access.gate import Gate
from .classroom.room import Room
from .classroom.saving import RoomSaver
from .classroom.throttle import Throttle
from .classroom.visitors import VisitorMiddleware
from .jobs.job_queue import JobQueue
from .jobs.journal import Journal
from .jobs.lab_answers import LabAnswers
from .jobs.on_demand import OnDemand
from .jobs.tasks import ExperimentTasks
from .rendering import assets
from .rendering.downloads import SharedDownloads
from .rendering.shared_pages import SharedPages
from .routes import all_routers
from .routes.lab import api as lab_api
from .routes.page_workers import PageWorkers
from .routes.threads import THREADS
from .services import Services
from .settings import Settings

ROUTERS = (*all_routers(), assets.router)
OPEN_WRITES = {
    *lab_api.OPEN_WRITES,
    *("/api/lab/ask", "/api/lab/anatomy", "/lab/anatomy"),
    *(f"/api/room/{action}" for action in ("join", "vote", "send")),
    *("/join", "/room/vote", "/room/send"),
}


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or Settings()
    on_demand = OnDemand(JobQueue("lab", limit=1024, remembered=256, shared=True))
    library = Library(settings.home)
    training = JobQueue("training", limit=5, remembered=5, journal=Journal(library.home))
    classroom = Room(settings.prefix, bool(settings.public_url)) if settings.has_room else None
    services = Services(
        settings,
        library,
        training,
        ExperimentTasks(library, training, settings.device),
        JobQueue("reading", limit=3, remembered=1),
        on_demand,
        LabAnswers(on_demand, library, settings.models, settings.device),
        classroom,
        RoomSaver(classroom, library.home) if classroom else None,
    )

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = THREADS
        services.tasks.recall_unfinished()
        warming = threading.Timer(0.5, _warm_up, (services.library,))
        warming.start()
        tidying = asyncio.create_task(on_demand.drop_forgotten_work())
        async with services.room_saver.running() if services.room_saver else nullcontext():
            yield
        warming.cancel()
        app.state.page_workers.close()
        tidying.cancel()
        for queue in (services.training, services.reading, on_demand.queue, services.lab.downloads):
            queue.close()
        warming.join()  # an import that is still under way would fail noisily at exit

    app = FastAPI(
        title="Wordlens",
        version=version("wordlens"),
        lifespan=lifespan,
        dependencies=[Depends(errors.refuse_half_characters)],
        responses=errors.REFUSALS,
        redirect_slashes=False,  # the redirect would lose a prefix that a proxy took off
        max_body_size=300_000,
        # FastAPI's own documentation pages load from a CDN. /reference is the offline one.
        docs_url=None,
        redoc_url=None,
    )
    app.state.services = services
    app.state.shared_pages, app.state.shared_downloads = SharedPages(), SharedDownloads()
    app.state.page_workers = PageWorkers(create_app, settings)
    for router in ROUTERS:
        app.include_router(router)
    _check_prefix(app, settings.prefix)
    errors.install(app)
    if services.room_saver:
        app.add_middleware(Throttle)
    app.add_middleware(VisitorMiddleware, room=services.room)
    app.add_middleware(GZipMiddleware, minimum_size=2000, compresslevel=1)
    app.add_middleware(Gate, settings=settings, open_writes=OPEN_WRITES)
    return app


def _check_prefix(app: FastAPI, prefix: str) -> None:
    paths = (f"{route.path}/" for route in iter_route_contexts(app.routes))
    if prefix and any(path.startswith(f"{prefix}/") for path in paths):
        raise InputError(f"The public URL's path cannot be {prefix}: Wordlens has a page there.")


def _warm_up(library: Library) -> None:
    """Load what the first page does not need, while the visitor is reading it."""
    assets.compressed("plotly.min.js")
    from threadpoolctl import threadpool_limits

    # One sentence is too little work to share out, and idle threads would spin on a busy machine.
    threadpool_limits(1, user_api="blas")
    library.open(DEFAULT_EXPERIMENT)
    gc.freeze()  # or every full collection would stop the server to walk through all its modules
