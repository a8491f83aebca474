"""The Lessons section."""

from . import pages

ROUTERS = (pages.router,)
