"""The label sets that go with some words: those that came with them, and those added from files."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from pathlib import Path

from ..errors import NotFoundError, StorageError, WordlensError
from ..text.corpus import Corpus
from ..text.label_file import LabelTable
from ..text.labels import BUILT_IN, LabelSet
from ..text.word_list import WordList
from ..vectors.space import Space
from . import experiment_format, space_format
from .atomic_files import RecordKind, changing, move, reading, remove, write_through
from .safe_names import folded, is_file_name, listed
from .stamps import file_stamp

LABEL_TABLE = RecordKind(LabelTable, format=1)
ARRIVING = ".arriving-labels"
"""In the folder of an experiment or a space, until the sets that came with it have been added."""
_KEY_IN = {
    experiment_format.MANIFEST: ("provenance", "corpus_hash"),
    "corpus.json": ("hash",),
    space_format.MANIFEST: ("key",),
}


def label_files(folder: Path) -> dict[str, Path]:
    files = listed(folder, "*.labels.json")
    return {file.name.removesuffix(".labels.json"): file for file in files}


def share_marker(label_file: Path) -> Path:
    return label_file.with_suffix(".shared")


@dataclass(frozen=True)
class LabelStore:
    folder: Path
    owner: Corpus | Space
    built_in: Mapping[str, LabelSet]
    files_in: Callable[[Path], dict[str, Path]]
    """Lists the added sets that this reader may see."""

    def titles(self) -> dict[str, str]:
        built_in = {name: labels.title for name, labels in self.built_in.items()}
        added = self.files_in(self.folder)
        return built_in | {name: name for name in added if name not in built_in}

    def open(self, name: str) -> LabelSet:
        if name in self.built_in:
            return self.built_in[name]
        file = self.files_in(self.folder)[name]
        return _uploaded(file, file_stamp(file), self.owner.word_list)

    def add(self, table: LabelTable) -> LabelSet:
        """A name in use gets a number."""
        labels = table.for_words(self.owner.word_list)
        with changing(self.folder) as scratch:
            files = {folded(name): file for name, file in label_files(self.folder).items()}
            reserved = {*BUILT_IN, *self.built_in}
            for number in count(1):
                name = table.name if number == 1 else f"{table.name}-{number}"
                named = replace(table, name=name)
                is_free = folded(name) not in files or _holds(files[folded(name)], named)
                if is_free and name not in reserved:
                    break
            file = self.folder / f"{name}.labels.json"
            if not file.exists():  # a new set is private, even if one of its name was once shared
                remove(share_marker(file))
            write_through(scratch, LABEL_TABLE.json(named))
            move(scratch, file)
        return replace(labels, name=name, title=name)

    def added_tables(self) -> list[LabelTable]:
        """The added label sets, each named after its file, as it is in listings."""
        files = self.files_in(self.folder)
        added = (name for name in files if name not in self.built_in)
        return [replace(LABEL_TABLE.read(files[name]), name=name) for name in added]

    def arrive_with(
        self, scratch: Path, folder: Path, tables: Sequence[LabelTable]
    ) -> dict[str, str]:
        """Move a finished experiment or space into place, and merge the sets that came with it.

        They travel inside it. So a process that is killed before the move leaves no set behind,
        and one that is killed after it leaves them where the next process can finish the merge.
        """
        for number, table in enumerate(tables):
            write_through(scratch / ARRIVING / f"{number:03}.json", LABEL_TABLE.json(table))
        move(scratch, folder)
        try:
            return self.take_arriving(folder)
        except StorageError:
            move(folder, scratch)
            raise

    def take_arriving(self, folder: Path) -> dict[str, str]:
        names = self._merge([*map(LABEL_TABLE.read, listed(folder / ARRIVING, "*.json"))])
        with suppress(OSError):  # merging them a second time would change nothing
            remove(folder / ARRIVING)
        return names

    def _merge(self, tables: Sequence[LabelTable]) -> dict[str, str]:
        """Add those that are not here yet. Gives each one's name with the name that it has here."""
        here, names = list(label_files(self.folder)), {}
        # Free names first, or a clashing “things” could take the name of a “things-2”.
        for table in sorted(tables, key=lambda table: table.name in here):
            numbered = re.compile(rf"{re.escape(table.name)}(-\d+)?")
            same = (name for name in filter(numbered.fullmatch, here) if self._is_like(name, table))
            names[table.name] = next(same, None) or self.add(table).name
        return names

    def _is_like(self, name: str, table: LabelTable) -> bool:
        with suppress(WordlensError):  # one that is unreadable is like no other
            here, other = self.open(name), table.for_words(self.owner.word_list)
            return (here.hash, here.classes) == (other.hash, other.classes)
        return False

    def delete(self, name: str) -> None:
        file = label_files(self.folder).get(name)
        if file is None:
            raise NotFoundError(f"There is no added label set “{name}”.")
        with changing(self.folder):
            remove(share_marker(file))
            remove(file)


def label_key(folder: Path) -> str | None:
    """Which label sets a folder uses. It reads little, since an unreadable one keeps them too."""
    for name, fields in _KEY_IN.items():
        with suppress(StorageError), reading(folder / name):
            found = json.loads((folder / name).read_bytes())
            for field in fields:
                found = found[field]
            if is_file_name(found):
                return str(found)
    return None


def remove_if_unused(labels: Path, folders: Iterable[Path]) -> None:
    """Remove a key's label sets, unless one of these folders has that key or may have it.

    `folders` is read under the lock, so that something which is saved meanwhile keeps its sets.
    """
    if not labels.is_dir():
        return
    with suppress(StorageError), changing(labels):  # the deletion stands, even if its sets stay
        if any(label_key(folder) in (labels.name, None) for folder in folders):
            return
        for file in labels.glob("[!.]*"):
            remove(file)
    with suppress(OSError):  # a set that has just been added keeps the folder
        (labels / ".lock").unlink(missing_ok=True)
        labels.rmdir()


def _holds(file: Path, table: LabelTable) -> bool:
    """A file may have been stored without the words as they were written."""
    try:
        return LABEL_TABLE.read(file) in (table, replace(table, written={}))
    except StorageError:
        return False


@lru_cache(32)
def _uploaded(file: Path, stamp: object, words: WordList) -> LabelSet:
    return LABEL_TABLE.read(file).for_words(words)
