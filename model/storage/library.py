"""Every experiment, space and label set to hand: the shipped ones, and those in the home folder.

Experiments and spaces share one set of names, since an experiment's name also means its real run.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

from cachetools.func import lru_cache
from platformdirs import user_data_path

from ..arguments import explains_wrong_types
from ..arrays import Floats
from ..errors import ConflictError, NeedsWordsError, NotFoundError, StorageError, blaming
from ..experiment.censored import censored_experiment, censored_space
from ..experiment.record import Experiment, RunName, as_space
from ..text.censoring import censor_words
from ..text.corpus import Corpus
from ..text.label_file import LabelTable
from ..text.labels import LabelSet, tagged_label_sets
from ..text.tokens import composed
from ..vectors.sentence_set import SentenceLayout
from ..vectors.space import Space
from .atomic_files import ARTIFACTS, changing, check_room, move, reading, write_through
from .entries import Entry, SpaceEntry, kind_of, read_entry, read_space_entry
from .experiment_format import (
    MANIFEST,
    UMAP,
    checksum,
    experiment_files,
    read_experiment,
    umap_file,
    write_files,
)
from .label_store import LabelStore, label_files, label_key, remove_if_unused
from .safe_names import checked_name, folded, listed
from .sentence_format import LAYOUT, layout_file
from .space_format import MANIFEST as SPACE_MANIFEST
from .space_format import Encoding, manifest_file, read_space, read_space_manifest, write_space
from .stamps import folder_stamp

DEFAULT_EXPERIMENT = "reference"
SHIPPED = (DEFAULT_EXPERIMENT, "tuned")
EVERYDAY, MELVILLE, SCHOOL_FACTS = SHIPPED_SPACES = ("everyday", "melville", "school-facts")


Labelled = Corpus | Experiment | Space
"""What a caller may name as the owner of label sets."""
StoredWork = TypeVar("StoredWork", Experiment, Space)


def default_home() -> Path:
    return Path(os.environ.get("WORDLENS_HOME") or user_data_path("wordlens", appauthor=False))


@explains_wrong_types
class Library:
    _if_missing = ""
    """What to add when nothing has the name that was asked for."""
    _censors = False

    def __init__(self, home: str | Path | None = None) -> None:
        self.home = Path(home or default_home()).expanduser().resolve()
        self._own, self._own_spaces = self.home / "experiments", self.home / "spaces"
        self.lessons = self.home / "lessons"
        self.whole: Library = self
        """The library with everything in it, where this is only the part that is shared."""
        self._stored = (self._own, self._own_spaces, self.home / "labels")

    @cached_property
    def censored(self) -> Self:
        """The same library, but what it opens has stand-ins for offensive words."""
        if self._censors:
            return self
        library = copy(self)
        library._censors = True
        library.whole = library if self.whole is self else self.whole.censored
        return library

    def words_as_shown(self, words: list[str]) -> list[str]:
        """Censors, if this library does, the words of a model that is not stored yet."""
        return _censored_words(tuple(words)) if self._censors else words

    def stamp(self) -> int:
        """Changes whenever anything stored does, whichever program changes it."""
        return hash((self.data_stamp(), folder_stamp(self.lessons)))

    def data_stamp(self) -> int:
        """The same for the experiments, spaces and label sets alone, without the lessons."""
        return hash(tuple(folder_stamp(folder, depth=2) for folder in self._stored))

    def entries(self) -> list[Entry]:
        return [self._entry(folder) for folder in self._folders().values()]

    def space_entries(self) -> list[SpaceEntry]:
        """The spaces that are no experiment's."""
        return [self._space_entry(folder, name) for name, folder in self._spaces().items()]

    def every_entry(self) -> list[Entry | SpaceEntry]:
        return [*self.entries(), *self.space_entries()]

    def names(self) -> list[str]:
        """The names of every experiment and space."""
        return [*(folder.name for folder in self._folders().values()), *self._spaces()]

    def entry(self, name: str) -> Entry | SpaceEntry:
        """How an experiment or a space is listed, without opening it."""
        folder = self.folder(name)
        if self._experiment_folder(name):
            return self._entry(folder)
        return self._space_entry(folder, self._space_name(name) or name)

    @blaming("experiment")
    def open(self, name: str) -> Experiment:
        folder = self._experiment_folder(name)
        if folder is None:
            said = f"There is no experiment called “{name[:80]}”.{self._if_missing}"
            if self._space_name(name):
                if isinstance(entry := self.entry(name), SpaceEntry) and entry.is_sentences:
                    raise NeedsWordsError(name)
                said = (
                    f"This needs a trained model, and “{name}” has only words and their embeddings."
                )
            raise NotFoundError(said, [folder.name for folder in self._folders().values()])
        with _opening(f"The experiment “{name}”"):
            experiment = _experiment(folder, folder_stamp(folder))
        return censored_experiment(experiment) if self._censors else experiment

    def trained(self, name: str) -> Experiment | None:
        """The experiment of this name, or None if the name is not an experiment's."""
        return self.open(name) if self._experiment_folder(name) else None

    def space(self, name: str) -> Space:
        """An experiment's name means its final state."""
        if experiment := self.trained(name):
            return experiment.space()
        folder = self.folder(name)
        with _opening(f"The space “{name}”"):
            space = _space(folder, folder_stamp(folder), self._space_name(name))
        return censored_space(space) if self._censors else space

    def name_of_shipped(self, space: str) -> str:
        """The name under which a shipped space is listed here."""
        return next(name for name, path in self._spaces().items() if path == _SHIPPED_SPACES[space])

    def free_name(self, asked: str) -> str:
        """The name, tidied, if a new experiment may have it. A shipped space gives way to it."""
        name = checked_name(asked)
        if folded(name) in self._folders():
            raise ConflictError(f"There is already an experiment called “{name}”.")
        if folded(name) in {folded(folder.name) for folder in _inside(self._own_spaces)}:
            raise ConflictError(f"There is already a space called “{name}”.")
        return name

    def free_space_name(self, asked: str) -> str:
        name = self.free_name(asked)
        if folded(name) in SHIPPED_SPACES:
            raise ConflictError(f"There is already a space called “{name}”.")
        return name

    def check_room(self, is_space: bool = False) -> None:
        check_room(self._own_spaces if is_space else self._own)

    def save(self, experiment: Experiment, tables: Sequence[LabelTable] = ()) -> dict[str, str]:
        """Saves it with any label sets. Returns the name that each of those was stored under."""
        with changing(self._own) as scratch:
            name = self.free_name(experiment.name)
            write_files(scratch, experiment_files(experiment))
            store = self.label_store(experiment.corpus)
            return store.arrive_with(scratch, self._own / name, tables)

    def save_space(self, space: Space) -> None:
        with changing(self._own_spaces) as scratch:
            name = self.free_space_name(space.name)
            write_space(scratch, space)
            move(scratch, self._own_spaces / name)

    def rename(self, name: str, to: str) -> str:
        with self._changing(name) as (folder, _):
            free = self.free_name if folder.parent == self._own else self.free_space_name
            to = checked_name(to)
            move(folder, folder.parent / (to if folded(to) == folded(name) else free(to)))
        return to

    def delete(self, name: str) -> None:
        """Its added label sets go too, unless something else has the same words."""
        with self._changing(name) as (folder, scratch):
            self.check_spelling(name)
            key = label_key(folder)
            move(folder, scratch)
            if key:
                remove_if_unused(self.home / "labels" / key, self._every_folder())

    def identity(self, name: str) -> str:
        """The checksum of its manifest, which stays the same when it is renamed."""
        folder = self.folder(name)
        manifest = folder / (MANIFEST if kind_of(folder) == "experiment" else SPACE_MANIFEST)
        with reading(manifest):
            return checksum(manifest)

    def follow(self, name: str, identity: str) -> str:
        """The present name of what had this name when some work on it began."""
        for present in sorted(self.names(), key=lambda present: present != name):
            with suppress(NotFoundError, StorageError):
                if self.identity(present) == identity:
                    return present
        raise ConflictError(f"“{name}” was replaced or deleted while Wordlens was working on it.")

    def save_umap(self, name: str, identity: str, points: Mapping[RunName, Floats]) -> None:
        self._replace_file(name, identity, UMAP, umap_file(points))

    def save_layout(self, name: str, identity: str, layout: SentenceLayout) -> None:
        self._replace_file(name, identity, LAYOUT, layout_file(layout))

    def save_model(self, name: str, identity: str, model: str, cut_off: Mapping[int, int]) -> None:
        """Notes which encoder made the vectors of a set of sentences."""
        manifest = read_space_manifest(self.own_folder(self.follow(name, identity)))
        named = replace(manifest, sentences=Encoding(model, dict(cut_off)))
        self._replace_file(name, identity, SPACE_MANIFEST, manifest_file(named))

    def _replace_file(self, name: str, identity: str, file: str, content: bytes) -> None:
        with changing(self.own_folder(self.follow(name, identity)).parent) as scratch:
            folder = self.own_folder(self.follow(name, identity))  # again, now that it is locked
            write_through(scratch, content)
            move(scratch, folder / file)

    def check_spelling(self, name: str) -> None:
        """A name in any letter case will find a thing, but must not be enough to lose it."""
        spelt = self._space_name(name) or self.folder(name).name
        if composed(spelt) != composed(name):
            raise NotFoundError(f"Nothing is called “{name}”. Check the capital letters.", [spelt])

    def own_folder(self, name: str) -> Path:
        folder = self.folder(name)
        if folder.parent not in (self._own, self._own_spaces):
            raise ConflictError(f"“{name}” ships with Wordlens and cannot be changed.")
        return folder

    def label_store(self, owner: Labelled) -> LabelStore:
        if isinstance(owner, Corpus):
            key, built_in = owner.hash, tagged_label_sets(owner)
        else:
            owner = as_space(owner)
            key, built_in = owner.key, dict(owner.label_sets)
        return LabelStore(self.home / "labels" / key, owner, built_in, self._label_files)

    def label_set_titles(self, space: Space) -> dict[str, str]:
        return self.label_store(space).titles()

    @blaming("labels")
    def labels(self, experiment: Experiment | Space, name: str | None = None) -> LabelSet | None:
        """The named label set. By default word class, else its main one, else the first by name."""
        space = as_space(experiment)
        store = self.label_store(space)
        name = name or next(iter(store.built_in), None)
        if name is None:
            added = map(store.open, store.titles())
            return max(added, key=lambda labels: labels.hash == space.main_labels, default=None)
        if name not in store.built_in and name not in store.titles():
            said = f"“{space.name}” has no label set “{name}”.{self._if_missing}"
            raise NotFoundError(said, list(store.titles()))
        return store.open(name)

    def add_labels(self, corpus: Labelled, table: LabelTable) -> LabelSet:
        """Keep a label set for a space, or for every experiment on a corpus."""
        return self.label_store(corpus).add(table)

    def sharing_labels(self, name: str) -> list[str]:
        """The others that have the same words, and so the same added label sets."""
        keys = {entry.name: entry.key for entry in self.every_entry()}
        return [other for other, key in keys.items() if key == keys[name] and other != name]

    def delete_labels(self, corpus: Labelled, name: str) -> None:
        self.label_store(corpus).delete(name)

    @contextmanager
    def _changing(self, name: str) -> Iterator[tuple[Path, Path]]:
        """Its folder, as it is once the lock is held, and a scratch path beside it."""
        with changing(self.own_folder(name).parent) as scratch:
            _space.cache_clear()  # Windows will not move a file that is mapped into memory
            yield self.own_folder(name), scratch

    def _every_folder(self) -> Iterator[Path]:
        """This includes a folder that is not listed because something else has taken its name."""
        yield from (*_SHIPPED_FOLDERS.values(), *_SHIPPED_SPACES.values())
        yield from (*_inside(self._own), *_inside(self._own_spaces))

    def _entry(self, folder: Path) -> Entry:
        entry = read_entry(folder, folder_stamp(folder))
        return replace(entry, label_sets=self._added(entry.key))

    def _space_entry(self, folder: Path, name: str) -> SpaceEntry:
        entry = read_space_entry(folder, folder_stamp(folder), name)
        return replace(entry, label_sets=self._added(entry.key))

    def _added(self, key: str) -> tuple[str, ...]:
        return tuple(self._label_files(self.home / "labels" / key))

    def _label_files(self, folder: Path) -> dict[str, Path]:
        return label_files(folder)

    def _folders(self) -> dict[str, Path]:
        own = {folded(folder.name): folder for folder in _inside(self._own)}
        return _SHIPPED_FOLDERS | own | _SHIPPED_FOLDERS  # those come first, and keep their names

    def _spaces(self) -> dict[str, Path]:
        """The spaces' folders by their listed names. What a user stored first keeps its name."""
        taken, named = set(self._folders()), {}
        kinds = {"imported": _inside(self._own_spaces), "shipped": [*_SHIPPED_SPACES.values()]}
        for kind, folders in kinds.items():
            for folder in folders:
                name = folder.name
                named[folder] = f"{name} ({kind})" if folded(name) in taken else name
                taken.add(folded(name))
        return {named[folder]: folder for folder in (*kinds["shipped"], *kinds["imported"])}

    def _space_name(self, asked: str) -> str | None:
        return next((name for name in self._spaces() if folded(name) == folded(asked)), None)

    # Names are looked up, never joined to a path, so none can lead outside the home folder.
    def _experiment_folder(self, name: str) -> Path | None:
        return _SHIPPED_FOLDERS.get(name) or self._folders().get(folded(name))

    def folder(self, name: str) -> Path:
        folder = self._experiment_folder(name) or self._spaces().get(self._space_name(name) or "")
        if folder is None:
            said = f"There is no experiment or space called “{name[:80]}”.{self._if_missing}"
            raise NotFoundError(said, self.names())
        return folder


SHIPPED_ONLY = Library(ARTIFACTS / "no home")
"""A library without the user's work, which might have taken a shipped space's name."""
_SHIPPED_FOLDERS = {name: ARTIFACTS / "experiments" / name for name in SHIPPED}
_SHIPPED_SPACES = {name: ARTIFACTS / "spaces" / name for name in SHIPPED_SPACES}


def _inside(parent: Path) -> list[Path]:
    return [path for path in listed(parent, "*") if path.is_dir()]


@contextmanager
def _opening(what: str) -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        raise StorageError(f"{what} cannot be opened: {error}") from error


@lru_cache(1)  # live training shows the same words twice a second
def _censored_words(words: tuple[str, ...]) -> list[str]:
    return censor_words(words)[0]


@lru_cache(5)
def _experiment(folder: Path, stamp: object) -> Experiment:
    return _with_earlier_scores(read_experiment(folder), folder, stamp)


@lru_cache(4)
def _space(folder: Path, stamp: object, name: str | None) -> Space:
    return _with_earlier_scores(read_space(folder, name), folder, stamp)


def _with_earlier_scores(opened: StoredWork, folder: Path, stamp: object) -> StoredWork:
    """Scores are small and slow to work out, so they outlast what is in memory."""
    scores = _scores(folder, stamp)
    scores.update(opened.known_scores)
    return replace(opened, known_scores=scores)


@lru_cache(32)
def _scores(folder: Path, stamp: object) -> dict[str, Any]:
    return {}
