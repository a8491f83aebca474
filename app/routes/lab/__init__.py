"""The lab's routes. Each experiment has a module here, of the same name, for its page."""

from importlib import import_module
from pkgutil import iter_modules

from . import anatomy, api, asking, models

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")  # which adds its page to `asking.router`

ROUTERS = (models.router, asking.router, api.router, anatomy.router, anatomy.uploads)
OPEN_WRITES = (*api.OPEN_WRITES, "/api/lab/anatomy", "/lab/anatomy")
