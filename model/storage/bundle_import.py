"""Taking a bundle into the library. It is checked first, so a bad one leaves no trace."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import StorageError, blaming
from ..progress import Progress, Report, ignore
from ..text.label_file import LabelTable
from ..vectors.file_opening import UserFile
from ..vectors.space import Space
from .atomic_files import bring_in, changing, refusal, remove
from .bundle_archive import check_bundle, opened_bundle
from .bundle_contents import checked_experiment, checked_space, checked_table
from .experiment_format import experiment_files, write_files
from .imported import Imported
from .label_store import LabelStore
from .leftovers import clear_leftovers
from .library import Library
from .space_format import rewrite_key_and_scores
from .work_folders import work_folder

_MEASURED_AGAIN = {
    "space": "The figures stored in the bundle did not match its vectors, and were measured again.",
    "experiment": (
        "The figures stored in the bundle did not match its model, and were measured again. "
        "What could not be checked was left out: the steps without stored weights, and any other "
        "seeds or UMAP view."
    ),
}


@dataclass(frozen=True)
class _Unpacked:
    """It holds no vectors, since Windows will not move a file that is mapped into memory."""

    folder: Path
    described: Imported
    store: LabelStore
    tables: list[LabelTable]


def import_bundle(
    library: Library,
    path: str | Path | UserFile,
    name: str | None = None,
    *,
    report: Report = ignore,
    unpack_in: Path | None = None,
) -> Imported:
    """Store its experiment or space, and its label sets. The name is by default its own.

    It is checked in a folder inside `unpack_in`, or else inside the home folder.
    """
    file = UserFile.of(path)
    name = _free_name(library, check_bundle(file).name if name is None else name)
    clear_leftovers(library)
    try:
        with work_folder(Path(unpack_in or library.home)) as scratch:
            unpacked = _unpack(library, file, scratch, report)
            report(Progress("Saving", 1))
            return _save(library, unpacked, name)
    except OSError as error:
        raise refusal("The bundle cannot be unpacked", error) from error


@blaming("name")
def _free_name(library: Library, name: str) -> str:
    """An imported experiment may not take a shipped space's name either, as a stranger chose it."""
    return library.free_space_name(name)


def _unpack(library: Library, file: UserFile, scratch: Path, report: Report) -> _Unpacked:
    (folder := scratch / "stored").mkdir()
    with opened_bundle(file) as archive:
        archive.check_room(scratch.parent)
        manifest = archive.manifest
        label_files = {name: scratch / name for name in manifest.label_files}
        archive.unpack({name: folder / name for name in manifest.sizes} | label_files, report)
        report(Progress("Checking the bundle, and measuring it again", 1))
        tables = [checked_table(path) for path in label_files.values()]
        if len({table.name for table in tables}) < len(tables):
            raise StorageError("Two of its label sets have one name.")
        if manifest.kind == "experiment":
            experiment, was_right = checked_experiment(folder, tables)
            remove(folder)
            write_files(folder, experiment_files(experiment))
            space, corpus = experiment.space(), experiment.corpus.title
        else:
            space, was_right = checked_space(folder, tables)
            space, corpus = replace(space, key=_true_key(library, space)), None
            rewrite_key_and_scores(folder, space)
    described = Imported.of(space, corpus)
    if not was_right:
        described = replace(described, notes=(*described.notes, _MEASURED_AGAIN[manifest.kind]))
    return _Unpacked(folder, described, library.label_store(space), tables)


def _true_key(library: Library, space: Space) -> str:
    """A key says whose label sets it shares, so it stands only beside the very same words."""
    # The hash joins words by line feeds, so a word that holds one could pass for two.
    of_words = replace(space, key="", words=[word.replace("\n", "\0") for word in space.words]).key
    if space.key != of_words:
        for entry in library.space_entries():
            with suppress(StorageError):
                if entry.key == space.key and library.space(entry.name).words == space.words:
                    return entry.key
    return of_words


def _save(library: Library, unpacked: _Unpacked, name: str) -> Imported:
    described = unpacked.described
    parent = library.home / ("spaces" if described.corpus is None else "experiments")
    with changing(parent) as scratch:
        _free_name(library, name)  # again, now that no other writer can take it
        bring_in(unpacked.folder, scratch)
        names = unpacked.store.arrive_with(scratch, parent / name, unpacked.tables)
    renamed = (
        f"The name “{given}” is taken here, so the bundle's label set is called “{kept}”."
        for given, kept in names.items()
        if kept != given
    )
    return replace(
        described,
        name=name,
        label_sets=(*described.label_sets, *sorted(set(names.values()))),
        notes=(*described.notes, *renamed),
    )
