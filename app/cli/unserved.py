"""The app without a server, for commands that render its pages."""

from collections.abc import Iterator
from contextlib import contextmanager

from anyio.from_thread import BlockingPortal, start_blocking_portal

from ...model.storage.library import Library
from ..factory import create_app
from ..services import Services
from ..settings import Settings


@contextmanager
def unserved(
    library: Library, uncensored: bool = False
) -> Iterator[tuple[Services, BlockingPortal]]:
    """The app's services, and an event loop to call its routes on."""
    services: Services = create_app(
        Settings(home=library.home, uncensored=uncensored)
    ).state.services
    with start_blocking_portal() as loop:
        try:
            yield services, loop
        finally:
            services.on_demand.queue.close()
