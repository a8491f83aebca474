"""Which of a user's work other people may see.

Whatever was made from the user's own files is private until they share it. Sharing leaves an
empty marker file beside it, so that anything stored without one is private.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal

from ..errors import ConflictError, NotFoundError, StorageError
from ..text.named_corpora import SHIPPED_CORPORA
from .atomic_files import changing, remove
from .entries import SpaceEntry, StoredKind, is_shipped, kind_of
from .experiment_format import read_manifest, shipped_corpus
from .label_store import label_files, share_marker
from .library import Library
from .stamps import folder_stamp

MARKER = ".shared"

_SHOWS = {
    "experiment": "its words, its model and lines of its text, enough to piece most of it together",
    "space": "all its words and vectors, and any labels that came with them",
    "set of sentences": "all its texts in full, and every other column of its table",
    "label set": "its classes and the words in each",
}


@dataclass(frozen=True)
class OwnWork:
    """An experiment, a space or one of their label sets that was made from the user's files."""

    name: str
    kind: Literal[StoredKind, "set of sentences", "label set"]
    shared: bool
    label_sets: tuple[str, ...]
    """The label sets that are shared along with it. For a label set, just its own name."""

    @property
    def title(self) -> str:
        is_label_set = self.kind == "label set"
        return f"the label set “{self.label_sets[0]}”" if is_label_set else f"“{self.name}”"

    @property
    def shows(self) -> str:
        """What sharing it lets other people see."""
        if self.kind == "label set" or not self.label_sets:
            return _SHOWS[self.kind]
        names = ", ".join(f"“{name}”" for name in self.label_sets)
        sets = "sets" if self.label_sets[1:] else "set"
        return f"{_SHOWS[self.kind]}, as well as the label {sets} {names}"


class SharedLibrary(Library):
    """The library as other people see it. To them, what is not shared does not exist.

    `also` names an experiment or a space that counts as shared, as the subject of a site does.
    """

    _if_missing = " If it is the teacher's, they have not shared it."

    def __init__(self, whole: Library, also: str | None = None) -> None:
        super().__init__(whole.home)
        self.whole = whole
        work = own_work(whole, also) if also else None
        self._also = {*_markers(whole, work)} if work else set()

    def _folders(self) -> dict[str, Path]:
        return self._visible(self.whole._folders())

    def _spaces(self) -> dict[str, Path]:
        return self._visible(self.whole._spaces())

    def _label_files(self, folder: Path) -> dict[str, Path]:
        files = label_files(folder)
        return {name: file for name, file in files.items() if self._has(share_marker(file))}

    def _visible(self, folders: dict[str, Path]) -> dict[str, Path]:
        return {
            name: folder
            for name, folder in folders.items()
            if not _is_own(folder) or self._has(folder / MARKER)
        }

    def _has(self, marker: Path) -> bool:
        return marker in self._also or marker.exists()


@lru_cache(8)
def shared_part(library: Library) -> Library:
    """Always the same object for one library, since caches are keyed by it."""
    return SharedLibrary(library) if library is library.whole else library


def own_work(library: Library, name: str, label_set: str | None = None) -> OwnWork | None:
    """None if it ships with Wordlens, or was made only from what does."""
    folder, entry = library.folder(name), library.entry(name)
    if label_set is not None:
        if label_set not in entry.label_sets:
            return None
        marker = share_marker(_added_labels(library, name)[label_set])
        return OwnWork(entry.name, "label set", marker.exists(), (label_set,))
    if not _is_own(folder):
        return None
    is_shared = (folder / MARKER).exists()
    if isinstance(entry, SpaceEntry) and entry.is_sentences:
        return OwnWork(entry.name, "set of sentences", is_shared, ())
    return OwnWork(entry.name, kind_of(folder), is_shared, entry.label_sets)


def share(library: Library, name: str, label_set: str | None, shared: bool) -> OwnWork:
    """Share an experiment or a space with its label sets, or one label set. Or stop sharing."""
    work = own_work(library, name, label_set)
    if work is None and label_set is not None:
        offered = library.entry(name).label_sets
        raise NotFoundError(f"“{name}” has no added label set “{label_set}”.", offered)
    if work is None:
        raise ConflictError(f"“{name}” was not made from your own files, so everyone can see it.")
    if not shared and work.kind != "label set" and _has_shared_sibling(library, work.name):
        work = replace(work, label_sets=())
    for marker in _markers(library, work):
        _mark(marker, shared)
    return replace(work, shared=shared)


def share_alone(library: Library, name: str) -> None:
    """Shares an experiment without the label sets that were added to others on the same text."""
    _mark(library.own_folder(name) / MARKER, True)


def is_shipped_text(corpus_hash: str) -> bool:
    return any(shipped_corpus(name).hash == corpus_hash for name in SHIPPED_CORPORA)


def _has_shared_sibling(library: Library, name: str) -> bool:
    """Whether something else of the user's has the same label sets, and is shared with them."""
    others = (own_work(library, other) for other in library.sharing_labels(name))
    return any(other and other.shared for other in others)


def _mark(marker: Path, shared: bool) -> None:
    # An experiment or a space is locked through its parent folder, as it is for a rename.
    with changing(marker.parent.parent if marker.name == MARKER else marker.parent):
        if shared:
            marker.touch()
        else:
            remove(marker)


def _markers(library: Library, work: OwnWork) -> list[Path]:
    files = _added_labels(library, work.name)
    markers = [share_marker(files[name]) for name in work.label_sets]
    return markers if work.kind == "label set" else [*markers, library.folder(work.name) / MARKER]


def _added_labels(library: Library, name: str) -> dict[str, Path]:
    return label_files(library.home / "labels" / library.entry(name).key)


def _is_own(folder: Path) -> bool:
    if is_shipped(folder):
        return False
    return kind_of(folder) == "space" or not _used_only_shipped_files(folder, folder_stamp(folder))


@lru_cache(512)
def _used_only_shipped_files(folder: Path, stamp: object) -> bool:
    """Whether it was trained on a shipped text, and measured by nothing but its word classes."""
    try:
        manifest = read_manifest(folder)
    except StorageError:
        return False
    return is_shipped_text(manifest.provenance.corpus_hash) and len(manifest.measures) <= 1
