"""A request to import a file: checked at once, so that a queue holds only work that can start."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..errors import InputError, StorageError, blaming
from ..progress import Progress, Report, ignore
from ..vectors.file_opening import UserFile
from ..vectors.reader import DEFAULT_LIMIT, check_limit, read_vectors
from .atomic_files import refusal
from .bundle_archive import check_bundle, is_bundle
from .bundle_import import import_bundle
from .imported import Imported
from .library import Library
from .work_folders import new_work_folder


@dataclass(frozen=True)
class ImportRequest:
    name: str
    file: UserFile
    metadata: UserFile | None
    limit: int
    is_bundle: bool

    @classmethod
    def checked(
        cls,
        library: Library,
        name: str,
        file: UserFile,
        metadata: UserFile | None,
        limit: int | None,
    ) -> Self:
        """From what a person gave, by command, form or API. An error names the field at fault."""
        with blaming("name"):
            name = library.free_space_name(name)
        if bundled := is_bundle(file):
            _refuse_options(file, metadata=metadata, limit=limit)
            check_bundle(file)
        check_limit(limit := DEFAULT_LIMIT if limit is None else limit)
        library.check_room(is_space=True)
        return cls(name, file, metadata, limit, bundled)

    def carry_out(
        self, library: Library, report: Report = ignore, unpack_in: Path | None = None
    ) -> Imported:
        if self.is_bundle:
            return import_bundle(library, self.file, self.name, report=report, unpack_in=unpack_in)
        space = read_vectors(
            self.file, name=self.name, metadata=self.metadata, limit=self.limit, report=report
        )
        report(Progress("Saving", 1))
        library.save_space(space)
        return Imported.of(space)


def _refuse_options(file: UserFile, **options: object) -> None:
    for option, value in options.items():
        if value is not None:
            with blaming(option):
                raise InputError(
                    f"“{file.name}” is a bundle, which comes whole and with its own words. "
                    f"Leave out the {option}."
                )


def upload_folder(library: Library) -> Path:
    """A new folder for one upload."""
    try:
        return new_work_folder(library.home)
    except OSError as error:
        raise upload_refusal(error) from error


def upload_refusal(error: OSError) -> StorageError:
    return refusal("The upload cannot be kept", error)
