"""Every experiment and label set to hand: the shipped ones, and those in the home folder."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from pathlib import Path

from platformdirs import user_data_path
from pydantic import TypeAdapter

from ..arrays import Floats
from ..errors import ConflictError, NotFoundError, StorageError, blaming
from ..experiment.record import Experiment, RunName
from ..text.corpus import Corpus
from ..text.label_file import LabelTable
from ..text.labels import BUILT_IN, WORD_CLASS, LabelSet, tagged_label_sets
from .atomic_files import ARTIFACTS, changing, read_json, to_json, write_through
from .experiment_format import (
    UMAP,
    experiment_files,
    read_experiment,
    read_manifest,
    umap_file,
    write_files,
)
from .safe_names import checked_name, folded

SHIPPED = ("reference", "tuned")
_LABEL_TABLE = TypeAdapter(LabelTable)


@dataclass(frozen=True)
class Entry:
    name: str
    shipped: bool
    corpus: str | None = None
    recipe: str | None = None
    created: str | None = None
    label_sets: tuple[str, ...] = ()
    """Those that were added from files."""
    corpus_hash: str = ""
    unreadable: str | None = None
    """Why it cannot be opened, if it cannot."""


def default_home() -> Path:
    return Path(os.environ.get("WORDLENS_HOME") or user_data_path("wordlens", appauthor=False))


class Library:
    def __init__(self, home: str | Path | None = None) -> None:
        self.home = Path(home or default_home()).expanduser().resolve()
        self._own = self.home / "experiments"

    def entries(self) -> list[Entry]:
        entries = (_entry(folder, _stamp(folder)) for folder in self._folders().values())
        return [replace(it, label_sets=tuple(self._label_files(it.corpus_hash))) for it in entries]

    @blaming("experiment")
    def open(self, name: str) -> Experiment:
        folder = self._folder(name)
        try:
            return _experiment(folder, _stamp(folder))
        except StorageError as error:
            raise StorageError(f"The experiment “{name}” cannot be opened: {error}") from error

    def free_name(self, asked: str) -> str:
        """The name, tidied, if a new experiment may have it."""
        name = checked_name(asked)
        if folded(name) in self._folders():
            raise ConflictError(f"There is already an experiment called “{name}”.")
        return name

    def save(self, experiment: Experiment) -> None:
        with changing(self._own) as scratch:
            name = self.free_name(experiment.name)
            write_files(scratch, experiment_files(experiment))
            scratch.rename(self._own / name)

    def rename(self, name: str, to: str) -> str:
        with changing(self._own):
            folder, to = self.own_folder(name), checked_name(to)
            folder.rename(self._own / (to if folded(to) == folded(name) else self.free_name(to)))
        return to

    def delete(self, name: str) -> None:
        with changing(self._own) as scratch:
            self.own_folder(name).rename(scratch)

    def save_umap(self, experiment: Experiment, points: Mapping[RunName, Floats]) -> None:
        with changing(self._own) as scratch:
            name = experiment.name
            if read_manifest(self.own_folder(name)).provenance != experiment.provenance:
                raise ConflictError(f"“{name}” was replaced while its UMAP view was being made.")
            write_through(scratch, umap_file(points))
            scratch.replace(self.own_folder(name) / UMAP)

    def own_folder(self, name: str) -> Path:
        folder = self._folder(name)
        if folder.parent != self._own:
            raise ConflictError(f"“{name}” ships with Wordlens and cannot be changed.")
        return folder

    def label_set_titles(self, corpus: Corpus) -> dict[str, str]:
        built_in = {name: labels.title for name, labels in _built_in(corpus).items()}
        return built_in | {name: name for name in self._label_files(corpus.hash)}

    @blaming("labels")
    def labels(self, experiment: Experiment, name: str | None = None) -> LabelSet | None:
        """The named label set. By default word class, else its main one, else the first by name."""
        corpus = experiment.corpus
        if (name or WORD_CLASS) in _built_in(corpus):
            return _built_in(corpus)[name or WORD_CLASS]
        files = self._label_files(corpus.hash)
        if name:
            if name not in files:
                offered = list(self.label_set_titles(corpus))
                raise NotFoundError(f"“{experiment.name}” has no label set “{name}”.", offered)
            return _uploaded(files[name], files[name].stat().st_mtime_ns, corpus)
        uploaded = [_uploaded(file, file.stat().st_mtime_ns, corpus) for file in files.values()]
        return max(uploaded, key=lambda labels: labels.hash == experiment.main_labels, default=None)

    def add_labels(self, corpus: Corpus, table: LabelTable) -> LabelSet:
        """Keep a label set for every experiment on this corpus. A name in use gets a number."""
        labels, folder = table.for_corpus(corpus), self.home / "labels" / corpus.hash
        with changing(folder) as scratch:
            files = self._label_files(corpus.hash)
            for number in count(1):
                name = table.name if number == 1 else f"{table.name}-{number}"
                content = to_json(replace(table, name=name))
                if name not in BUILT_IN and (
                    name not in files or files[name].read_bytes() == content
                ):
                    break
            write_through(scratch, content)
            scratch.replace(folder / f"{name}.labels.json")
        return replace(labels, name=name, title=name)

    def delete_labels(self, corpus: Corpus, name: str) -> None:
        file = self._label_files(corpus.hash).get(name)
        if file is None:
            raise NotFoundError(f"There is no added label set “{name}”.")
        with changing(file.parent):
            file.unlink(missing_ok=True)

    def _label_files(self, corpus_hash: str) -> dict[str, Path]:
        files = sorted((self.home / "labels" / corpus_hash).glob("*.labels.json"))
        return {file.name.removesuffix(".labels.json"): file for file in files}

    def _folders(self) -> dict[str, Path]:
        own = sorted(path for path in self._own.glob("[!.]*") if path.is_dir())
        shipped = _SHIPPED_FOLDERS
        return shipped | {folded(it.name): it for it in own if folded(it.name) not in shipped}

    def _folder(self, name: str) -> Path:
        # Names are looked up, never joined to a path, so none can lead outside the home folder.
        folder = _SHIPPED_FOLDERS.get(name) or self._folders().get(folded(name))
        if folder is None:
            offered = [folder.name for folder in self._folders().values()]
            raise NotFoundError(f"There is no experiment called “{name[:80]}”.", offered)
        return folder


_SHIPPED_FOLDERS = {name: ARTIFACTS / "experiments" / name for name in SHIPPED}
_built_in = lru_cache(5)(tagged_label_sets)


def _stamp(folder: Path) -> tuple[tuple[str, int, int], ...]:
    """Changes whenever a file in the folder does, so a cache never outlives what it holds."""
    try:
        with os.scandir(folder) as files:
            return tuple((it.name, it.stat().st_size, it.stat().st_mtime_ns) for it in files)
    except OSError:
        return ()  # reading it will say what is wrong


@lru_cache(512)
def _entry(folder: Path, stamp: object) -> Entry:
    entry = Entry(folder.name, shipped=folder in _SHIPPED_FOLDERS.values())
    try:
        manifest = read_manifest(folder)
    except StorageError as error:
        return replace(entry, unreadable=str(error))
    return replace(
        entry,
        corpus=manifest.corpus_title,
        recipe=manifest.recipe.name,
        created=manifest.provenance.created,
        corpus_hash=manifest.provenance.corpus_hash,
    )


@lru_cache(5)
def _experiment(folder: Path, stamp: object) -> Experiment:
    return read_experiment(folder)


@lru_cache(8)
def _uploaded(file: Path, stamp: object, corpus: Corpus) -> LabelSet:
    return read_json(file, _LABEL_TABLE).for_corpus(corpus)
