"""A request to import a file: checked at once, so that a queue holds only work that can start."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

from ..errors import InputError, StorageError, UnavailableError, blaming
from ..progress import Progress, Report, ignore
from ..vectors.file_opening import UserFile
from ..vectors.preview import VectorPreview
from ..vectors.reader import DEFAULT_LIMIT, check_limit, preview_vectors, read_and_describe
from .atomic_files import refusal
from .bundle_archive import check_bundle, is_bundle
from .bundle_import import import_bundle
from .imported import Imported
from .library import Library
from .work_folders import new_work_folder

START_BYTES, START_ROWS = 12_000_000, 100
"""A page sends only this much of a file for its preview, which has room for the widest rows."""


@dataclass(frozen=True)
class ImportRequest:
    name: str
    file: UserFile
    metadata: UserFile | None
    limit: int
    encoding: str | None
    is_bundle: bool

    @classmethod
    def checked(
        cls,
        library: Library,
        name: str,
        file: UserFile,
        metadata: UserFile | None,
        limit: int | None,
        encoding: str | None = None,
    ) -> Self:
        """From what a person gave, by command, form or API. An error names the field at fault."""
        with blaming("name"):
            name = library.free_space_name(name)
        if bundled := is_bundle(file):
            _refuse_options(file, metadata=metadata, limit=limit, encoding=encoding)
            check_bundle(file)
        check_limit(limit := DEFAULT_LIMIT if limit is None else limit)
        library.check_room(is_space=True)
        return cls(name, file, metadata, limit, encoding, bundled)

    def carry_out(
        self, library: Library, report: Report = ignore, unpack_in: Path | None = None
    ) -> Imported:
        if self.is_bundle:
            return import_bundle(library, self.file, self.name, report=report, unpack_in=unpack_in)
        space, preview = read_and_describe(
            self.name, self.file, self.metadata, self.limit, self.encoding, report
        )
        report(Progress("Saving", 1))
        library.save_space(space)
        return replace(Imported.of(space), preview=preview)


def preview_import(
    file: UserFile,
    metadata: UserFile | None,
    limit: int | None,
    encoding: str | None,
    report: Report = ignore,
    *,
    is_start: bool = False,
) -> VectorPreview:
    """What an import would read. `is_start` says that these are only the files' first bytes."""
    if is_bundle(file):
        with blaming("file"):
            raise InputError(f"“{file.name}” is a bundle, which comes whole and needs no preview.")
    limit = DEFAULT_LIMIT if limit is None else limit
    rows = min(limit, START_ROWS) if is_start else limit
    try:
        preview = preview_vectors(
            file, metadata=metadata, limit=rows, encoding=encoding, report=report
        )
    except InputError as error:
        if is_start and isinstance(error.__cause__, BadZipFile | EOFError):
            raise UnavailableError(
                f"The start of “{file.name}” is not enough to show what it holds. That is so for "
                "a large zip, and for an array that is stored column by column. You can still "
                "import it, and then see how it was read, or run “wordlens import --preview”."
            ) from error
        raise
    return preview.of_the_start() if is_start else preview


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
