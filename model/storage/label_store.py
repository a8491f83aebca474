"""The label sets that go with some words: those that came with them, and those added from files."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from pathlib import Path

from ..errors import NotFoundError, StorageError
from ..experiment.record import Experiment
from ..text.corpus import Corpus
from ..text.label_file import LabelTable
from ..text.labels import BUILT_IN, LabelSet, tagged_label_sets
from ..text.word_list import WordList
from ..vectors.space import Space
from .atomic_files import RecordKind, changing, move, remove, write_through
from .safe_names import listed

Labelled = Corpus | Experiment | Space

_LABEL_TABLE = RecordKind(LabelTable, format=1)


@dataclass(frozen=True)
class LabelStore:
    folder: Path
    words: WordList
    built_in: Mapping[str, LabelSet]

    @classmethod
    def of(cls, subject: Labelled, home: Path) -> "LabelStore":
        if isinstance(subject, Space):
            return cls(home / "labels" / subject.key, subject.word_list, subject.label_sets)
        corpus = subject if isinstance(subject, Corpus) else subject.corpus
        return cls(home / "labels" / corpus.hash, corpus.word_list, tagged_label_sets(corpus))

    def titles(self) -> dict[str, str]:
        built_in = {name: labels.title for name, labels in self.built_in.items()}
        return built_in | {name: name for name in label_files(self.folder) if name not in built_in}

    def open(self, name: str) -> LabelSet:
        if name in self.built_in:
            return self.built_in[name]
        file = label_files(self.folder)[name]
        return _uploaded(file, file.stat().st_mtime_ns, self.words)

    def add(self, table: LabelTable) -> LabelSet:
        """A name in use gets a number."""
        labels = table.for_words(self.words)
        with changing(self.folder) as scratch:
            files, reserved = label_files(self.folder), {*BUILT_IN, *self.built_in}
            for number in count(1):
                name = table.name if number == 1 else f"{table.name}-{number}"
                named = replace(table, name=name)
                is_free = name not in files or _holds(files[name], named)
                if is_free and name not in reserved:
                    break
            write_through(scratch, _LABEL_TABLE.json(named))
            move(scratch, self.folder / f"{name}.labels.json")
        return replace(labels, name=name, title=name)

    def delete(self, name: str) -> None:
        file = label_files(self.folder).get(name)
        if file is None:
            raise NotFoundError(f"There is no added label set “{name}”.")
        with changing(self.folder):
            remove(file)


def label_files(folder: Path) -> dict[str, Path]:
    files = listed(folder, "*.labels.json")
    return {file.name.removesuffix(".labels.json"): file for file in files}


def _holds(file: Path, table: LabelTable) -> bool:
    """A file may have been stored without the words as they were written."""
    try:
        return _LABEL_TABLE.read(file) in (table, replace(table, written={}))
    except StorageError:
        return False


@lru_cache(8)
def _uploaded(file: Path, stamp: object, words: WordList) -> LabelSet:
    return _LABEL_TABLE.read(file).for_words(words)
