"""Writes a site into a folder that may hold an older one, or somebody's other files."""

import json
from collections.abc import Iterable
from pathlib import Path

from ...model.errors import ConflictError
from ...model.storage.atomic_files import reading, remove, write_export

CONTENTS = "wordlens-site.json"
"""Lists what an export wrote, so that the next can take away pages that it no longer has."""


def check_folder(folder: Path, names: Iterable[str]) -> None:
    older = _older_files(folder)
    if taken := sorted(it for it in names if it not in older and (folder / it).exists()):
        raise ConflictError(
            f"“{folder}” has a file {taken[0]} of its own, which the site would replace. "
            "Give another folder."
        )


def write_site(folder: Path, files: dict[str, bytes]) -> None:
    check_folder(folder, files)
    outdated = _older_files(folder) - files.keys()
    listed = files | {CONTENTS: json.dumps(sorted(files)).encode()}
    write_export(folder, {name: [content] for name, content in listed.items()})
    for file in folder.iterdir():
        if file.name in outdated and file.is_file():
            remove(file)


def _older_files(folder: Path) -> set[str]:
    if not (folder / CONTENTS).exists():
        return set()
    with reading(folder / CONTENTS):
        return set(json.loads((folder / CONTENTS).read_bytes()))
