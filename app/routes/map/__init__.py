"""The Map door."""

from . import figures, page

ROUTERS = (page.router, figures.router)
