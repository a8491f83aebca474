"""The lab's pages with their JSON versions, one module for each view."""

from . import (
    anatomy,
    copying,
    distance,
    effects,
    fill,
    heads,
    layers,
    meanings,
    models,
    order,
    pairs,
    switch_off,
    writing,
)

ROUTERS = (
    models.router,
    heads.router,
    copying.router,
    layers.router,
    meanings.router,
    fill.router,
    pairs.router,
    distance.router,
    effects.router,
    switch_off.router,
    order.router,
    anatomy.router,
    writing.router,
    anatomy.uploads,
)
