"""The pages and the JSON routes. Each parses, calls and renders."""

from importlib import import_module
from pkgutil import walk_packages

from fastapi import APIRouter


def all_routers() -> list[APIRouter]:
    """Importing every module here also adds its pages to `showing.router`."""
    modules = [import_module(found.name) for found in walk_packages(__path__, f"{__name__}.")]
    # A request tries the routes in order, so those that a room asks most come first.
    modules.sort(key=lambda module: not module.__name__.endswith((".room.api", ".showing")))
    named = (value for module in modules for value in vars(module).values())
    return [value for value in named if isinstance(value, APIRouter)]
