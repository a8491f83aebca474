"""The Map section."""

from . import figures, page

ROUTERS = (page.router, figures.router)
