"""Spaces: which there are, and each one's measures."""

from dataclasses import dataclass

from fastapi import APIRouter

from ...model.results.space_summary import SpaceSummary, summarise_space
from ...model.sentences.summary import SentenceSummary, summarise_texts
from ...model.storage.entries import Entry
from ..rendering.selection import Chosen
from ..services import Served

router = APIRouter(tags=["Spaces"])


@dataclass(frozen=True)
class Listed:
    name: str
    words: int
    dimensions: int
    shipped: bool
    is_experiment: bool
    unreadable: str | None
    shared: bool
    """Whether visitors without the key can see it."""
    is_sentences: bool
    """Then `words` counts its texts."""


@dataclass(frozen=True)
class Spaces:
    spaces: list[Listed]


@router.get("/api/spaces")
def list_spaces(services: Served) -> Spaces:
    """Every space. An experiment's name means its real run, after training."""
    seen = services.without_key.library.names()
    listed = [
        Listed(
            entry.name,
            entry.words,
            entry.dimensions,
            entry.shipped,
            isinstance(entry, Entry),
            entry.unreadable,
            entry.name in seen,
            not isinstance(entry, Entry) and entry.is_sentences,
        )
        for entry in services.library.every_entry()
    ]
    return Spaces(listed)


@router.get("/api/spaces/{name}")
def space_summary(chosen: Chosen) -> SpaceSummary | SentenceSummary:
    """Its size, its control, and its measures with their chance levels."""
    summarise = summarise_texts if chosen.space.sentences else summarise_space
    return summarise(chosen.space, chosen.labels)
