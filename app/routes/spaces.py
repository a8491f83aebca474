"""Spaces: which there are, and each one's measures."""

from dataclasses import dataclass

from fastapi import APIRouter

from ...model.results.space_summary import SpaceSummary, summarise_space
from ...model.storage.library import Entry, SpaceEntry
from ..services import Chosen, Served

router = APIRouter(tags=["Spaces"])


@dataclass(frozen=True)
class Listed:
    name: str
    words: int
    dimensions: int
    shipped: bool
    is_experiment: bool
    unreadable: str | None


@dataclass(frozen=True)
class Spaces:
    spaces: list[Listed]


@router.get("/api/spaces")
def list_spaces(services: Served) -> Spaces:
    """Every space. An experiment's name means its real run, after training."""
    entries: list[Entry | SpaceEntry] = [*services.library.entries()]
    entries += services.library.space_entries()
    return Spaces(
        [
            Listed(it.name, it.words, it.dimensions, it.shipped, type(it) is Entry, it.unreadable)
            for it in entries
        ]
    )


@router.get("/api/spaces/{name}")
def space_summary(chosen: Chosen) -> SpaceSummary:
    """Its size, its control, and both measures with their chance levels, overall and by class."""
    return summarise_space(chosen.space, chosen.labels)
