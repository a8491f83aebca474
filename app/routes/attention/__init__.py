"""The Attention section."""

from . import heatmaps, hide, learn, steps

ROUTERS = (heatmaps.router, steps.router, learn.router, hide.router)
