"""An experiment or a space, with its label sets, as one file."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..errors import StorageError
from ..text.documents import user_path
from ..text.label_file import set_name
from ..vectors.export import Pieces
from ..vectors.file_opening import BUNDLE_MANIFEST
from ..vectors.space import Space
from .atomic_files import reading, write_export
from .bundle_format import (
    BUNDLE,
    NEEDED,
    PIECE_BYTES,
    SUFFIX,
    BundleManifest,
    check_limits,
    label_file_names,
)
from .entries import kind_of
from .experiment_format import UMAP, experiment_files, read_experiment
from .label_store import LABEL_TABLE, LabelStore
from .library import Library
from .safe_names import is_file_name, usable_name
from .sentence_format import LAYOUT, SENTENCES
from .zipping import zipped

Content = bytes | Path
"""A file's bytes, or where they lie if they may be too many to hold."""


def export_bundle(library: Library, name: str, out: str | Path) -> Path:
    """Write the bundle into the folder `out`, and give its path."""
    file, pieces = bundle_file(library, name)
    write_export(user_path(out), {file: pieces})
    return user_path(out) / file


def bundle_file(library: Library, name: str) -> tuple[str, Pieces]:
    """The bundle's file name and content. Any error is raised before the first piece is made."""
    space, folder = library.space(name), library.folder(name)
    kind = kind_of(folder)
    try:
        labels = _label_files(library.label_store(space))
        files = _stored_files(folder, space) | labels
        summed = {file: _size_and_checksum(content) for file, content in files.items()}
        sizes = {file: size for file, (size, _) in summed.items()}
        check_limits(sizes, len(labels))
    except StorageError as error:
        raise StorageError(f"“{space.name}” cannot be bundled. {error}") from error
    checksums = {file: checksum for file, (_, checksum) in summed.items()}
    manifest = BundleManifest(kind, usable_name(folder.name, kind), len(labels), sizes, checksums)
    members = {BUNDLE_MANIFEST: BUNDLE.json(manifest), **files}
    # Learned numbers hardly compress, and what is not compressed is never taken for a zip bomb.
    pieces = zipped(
        {file: _pieces(content) for file, content in members.items()}, compression_level=0
    )
    return f"{manifest.name}{SUFFIX}", pieces


def _stored_files(folder: Path, space: Space) -> dict[str, Content]:
    if kind_of(folder) == "experiment":
        # Written anew, so that a shipped one gains its corpus. Read anew, since the library's copy
        # has gathered scores for whichever label sets were looked at.
        return {**experiment_files(read_experiment(folder))}
    sentences = space.sentences
    parts = {UMAP: space.umap, SENTENCES: sentences, LAYOUT: sentences and sentences.layout}
    names = [*NEEDED["space"], *(name for name, part in parts.items() if part is not None)]
    return {name: folder / name for name in names}


def _label_files(store: LabelStore) -> dict[str, Content]:
    tables = [
        table if is_file_name(table.name) else replace(table, name=set_name(table.name))
        for table in store.added_tables()
    ]
    return dict(zip(label_file_names(len(tables)), map(LABEL_TABLE.json, tables), strict=True))


def _size_and_checksum(content: Content) -> tuple[int, str]:
    size, digest = 0, hashlib.sha256()
    for piece in _pieces(content):
        size += len(piece)
        digest.update(piece)
    return size, digest.hexdigest()


def _pieces(content: Content) -> Iterator[bytes]:
    if isinstance(content, bytes):
        yield from (content[at : at + PIECE_BYTES] for at in range(0, len(content), PIECE_BYTES))
        return
    with reading(content), content.open("rb") as file:
        yield from iter(partial(file.read, PIECE_BYTES), b"")
