"""The Lessons door."""

from . import pages

ROUTERS = (pages.router,)
