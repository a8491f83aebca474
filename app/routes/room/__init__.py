"""The room of phones."""

from . import api, inbox, pages

ROUTERS = (api.router, pages.router, inbox.router)
