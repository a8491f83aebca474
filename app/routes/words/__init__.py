"""The Words section."""

from . import arithmetic, axis, probe, two_spaces, word

ROUTERS = (word.router, probe.router, arithmetic.router, axis.router, two_spaces.router)
