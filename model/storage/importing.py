"""A request to import a file: checked at once, so that a queue holds only work that can start."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

from ..errors import InputError, StorageError, UnavailableError, blaming
from ..progress import Progress, Report, ignore
from ..vectors.file_opening import UserFile
from ..vectors.preview import VectorPreview
from ..vectors.reader import DEFAULT_LIMIT, check_limit, read_and_describe
from ..vectors.space import Space
from .atomic_files import refusal
from .bundle_archive import check_bundle, is_bundle
from .bundle_import import import_bundle
from .imported import Imported
from .library import Library

START_BYTES, START_ROWS = 12_000_000, 100
"""A page sends only this much of a file for its preview, which has room for the widest rows."""


@dataclass(frozen=True)
class ImportRequest:
    file: UserFile
    metadata: UserFile | None
    limit: int | None
    encoding: str | None
    name: str = ""
    """A preview needs none."""
    column: str | None = None
    """For a set of sentences, the one that has its texts."""
    model: Callable[[Space, Report], Space] | None = None
    """For a set of sentences, this checks that a model made its vectors, and notes the model."""

    @property
    def most_words(self) -> int:
        return DEFAULT_LIMIT if self.limit is None else self.limit

    def checked(self, library: Library, name: str) -> Self:
        """For what a person gave, by command, form or API. An error names the field at fault."""
        with blaming("name"):
            name = library.free_space_name(name)
        if is_bundle(self.file):
            self._refuse_options()
            check_bundle(self.file)
        check_limit(self.most_words)
        library.check_room(is_space=True)
        return replace(self, name=name)

    def carry_out(
        self, library: Library, report: Report = ignore, unpack_in: Path | None = None
    ) -> Imported:
        if is_bundle(self.file):
            return import_bundle(library, self.file, self.name, report=report, unpack_in=unpack_in)
        space, preview = self._read(self.most_words, report)
        if self.model:
            space = self.model(space, report)
        report(Progress("Saving", 1))
        library.save_space(space)
        return replace(Imported.of(space), preview=preview)

    def preview(self, report: Report, is_start: bool = False) -> VectorPreview:
        """What an import would read. `is_start` says that these are only the files' first bytes."""
        file = self.file
        if is_bundle(file):
            said = f"“{file.name}” is a bundle, which is imported as it is and needs no preview."
            with blaming("file"):
                raise InputError(said)
        rows = min(self.most_words, START_ROWS) if is_start else self.most_words
        try:
            _, preview = self._read(rows, report)
        except InputError as error:
            if is_start and isinstance(error.__cause__, BadZipFile | EOFError):
                raise UnavailableError(
                    f"The start of “{file.name}” is not enough to show what it holds. That is so "
                    "for a large zip, and for an array that is stored column by column. You can "
                    "still import it, and then see how it was read, or run "
                    "“wordlens import --preview”."
                ) from error
            raise
        return preview.of_the_start() if is_start else preview

    def _read(self, limit: int, report: Report) -> tuple[Space, VectorPreview]:
        files, has_model = (self.file, self.metadata), self.model is not None
        return read_and_describe(
            self.name, *files, limit, self.encoding, report, self.column, has_model
        )

    def _refuse_options(self) -> None:
        for option in ("metadata", "limit", "encoding", "column", "model"):
            if getattr(self, option) is not None:
                with blaming(option):
                    raise InputError(
                        f"“{self.file.name}” is a bundle, which comes whole and with its own "
                        f"words. Leave out the {option}."
                    )


def upload_refusal(error: OSError) -> StorageError:
    return refusal("The upload cannot be kept", error)
