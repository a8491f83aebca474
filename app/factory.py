"""Puts the web app together."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from starlette.middleware.gzip import GZipMiddleware

from ..model.library import SHIPPED, Library
from . import assets, errors
from .access import Gate
from .jobs import JobQueue
from .routes import about, attention, compare, experiments, probe, train, word
from .services import Services
from .settings import Settings

ROUTERS = (
    about.router,
    assets.router,
    word.router,
    attention.router,
    compare.router,
    probe.router,
    experiments.router,
    experiments.uploads,
    train.router,
    train.uploads,
)
OPEN_WRITES: set[str] = set()


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or Settings()
    services = Services(settings, Library(settings.home), JobQueue("training", 5, remembered=5))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        warming = threading.Timer(0.5, _warm_up, (services.library,))
        warming.start()
        yield
        warming.cancel()
        services.jobs.close()

    app = FastAPI(
        title="Wordlens",
        version=version("wordlens"),
        root_path=settings.prefix,
        lifespan=lifespan,
        max_body_size=300_000,
        # FastAPI's own documentation pages load from a CDN. /reference is the offline one.
        docs_url=None,
        redoc_url=None,
    )
    app.state.services = services
    for router in ROUTERS:
        app.include_router(router)
    errors.install(app)
    app.add_middleware(GZipMiddleware, minimum_size=2000, compresslevel=3)
    app.add_middleware(Gate, settings=settings, open_writes=OPEN_WRITES)
    return app


def _warm_up(library: Library) -> None:
    """Load what the first page does not need, while the visitor is reading it."""
    assets.compressed("plotly.min.js")
    import torch
    from threadpoolctl import threadpool_limits

    # One sentence is too little work to share out, and idle threads would spin on a busy machine.
    torch.set_num_threads(1)
    threadpool_limits(1, user_api="blas")
    for run in library.open(SHIPPED[0]).runs.values():
        run.final.read([1])
