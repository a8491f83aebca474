"""A request to import vectors: checked at once, so that a queue holds only work that can start."""

import shutil
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..errors import StorageError, blaming
from ..progress import Progress, Report, ignore
from ..vectors.file_opening import UserFile
from ..vectors.reader import DEFAULT_LIMIT, check_limit, read_vectors
from ..vectors.space import Space
from .atomic_files import PARTIAL, changing, refusal
from .library import Library

ABANDONED_AFTER_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Imported:
    name: str
    words: int
    dimensions: int
    label_sets: tuple[str, ...]
    notes: tuple[str, ...]

    @classmethod
    def of(cls, space: Space) -> Self:
        return cls(space.name, space.size, space.dimensions, (*space.label_sets,), space.notes)


@dataclass(frozen=True)
class ImportRequest:
    name: str
    file: UserFile
    metadata: UserFile | None = None
    limit: int = DEFAULT_LIMIT

    @classmethod
    def checked(
        cls, library: Library, name: str, file: UserFile, metadata: UserFile | None, limit: int
    ) -> Self:
        """From what a person gave, by command, form or API. An error names the field at fault."""
        with blaming("name"):
            name = library.free_space_name(name)
        check_limit(limit)
        library.check_room(is_space=True)
        return cls(name, file, metadata, limit)

    def carry_out(self, library: Library, report: Report = ignore) -> Imported:
        space = read_vectors(
            self.file, name=self.name, metadata=self.metadata, limit=self.limit, report=report
        )
        report(Progress("Saving", 1))
        library.save_space(space)
        return Imported.of(space)


def upload_folder(library: Library) -> Path:
    """A new folder for one upload. Any that a killed server left long ago go first."""
    try:
        library.home.mkdir(parents=True, exist_ok=True)
        for folder in library.home.glob(".upload-*"):
            with suppress(FileNotFoundError):  # its own job has just removed it
                if time.time() - folder.stat().st_mtime > ABANDONED_AFTER_SECONDS:
                    discard_upload(folder)
        return Path(tempfile.mkdtemp(prefix=".upload-", dir=library.home))
    except OSError as error:
        raise upload_refusal(error) from error


def upload_refusal(error: OSError) -> StorageError:
    return refusal("The upload cannot be kept", error)


def discard_upload(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def discard_half_saved(library: Library) -> None:
    """What an import that was killed in the middle of saving has written."""
    spaces = library.home / "spaces"
    if (spaces / PARTIAL).exists():
        with suppress(StorageError), changing(spaces):
            pass  # a change clears the scratch path, once no other writer is using it
