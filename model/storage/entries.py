"""How an experiment or a space is listed, which needs only its manifest."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from cachetools.func import lru_cache

from ..errors import StorageError
from .atomic_files import ARTIFACTS
from .experiment_format import read_manifest, stored_words
from .space_format import read_space_manifest

StoredKind = Literal["experiment", "space"]


@dataclass(frozen=True)
class Entry:
    name: str
    shipped: bool
    corpus: str | None = None
    recipe: str | None = None
    created: str | None = None
    label_sets: tuple[str, ...] = ()
    """The label sets that were added from files."""
    corpus_hash: str = ""
    unreadable: str | None = None
    """Why it cannot be opened, if it cannot."""
    words: int = 0
    dimensions: int = 0

    @property
    def key(self) -> str:
        """Those with the same key have the same words, and so the same added label sets."""
        return self.corpus_hash


@dataclass(frozen=True)
class SpaceEntry:
    name: str
    shipped: bool
    words: int = 0
    dimensions: int = 0
    source: str = ""
    notes: tuple[str, ...] = ()
    created: str | None = None
    label_sets: tuple[str, ...] = ()
    """The label sets that were added from files."""
    key: str = ""
    unreadable: str | None = None
    is_sentences: bool = False
    """Then `words` counts its texts."""
    model: str | None = None
    """The encoder of a set of sentences, if it has been named."""


def kind_of(folder: Path) -> StoredKind:
    return "experiment" if folder.parent.name == "experiments" else "space"


def is_shipped(folder: Path) -> bool:
    return folder.parents[1] == ARTIFACTS


@lru_cache(512)
def read_entry(folder: Path, stamp: object) -> Entry:
    entry = Entry(folder.name, shipped=is_shipped(folder))
    try:
        manifest, words = read_manifest(folder), stored_words(folder)
    except StorageError as error:
        return replace(entry, unreadable=str(error))
    return replace(
        entry,
        corpus=manifest.corpus_title,
        recipe=manifest.recipe.name,
        created=manifest.provenance.created,
        corpus_hash=manifest.provenance.corpus_hash,
        words=words,
        dimensions=manifest.recipe.dim,
    )


@lru_cache(512)
def read_space_entry(folder: Path, stamp: object, name: str) -> SpaceEntry:
    shipped = is_shipped(folder)
    try:
        manifest = read_space_manifest(folder)
    except StorageError as error:
        return SpaceEntry(name, shipped, unreadable=str(error))
    return SpaceEntry(
        name,
        shipped,
        manifest.words,
        manifest.dimensions,
        manifest.source,
        manifest.notes,
        manifest.created,
        key=manifest.key,
        is_sentences=manifest.sentences is not None,
        model=manifest.sentences.model if manifest.sentences else None,
    )
