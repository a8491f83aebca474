"""Writes a site into a folder that may hold an older one, or somebody's other files."""

import json
from collections.abc import Iterable
from pathlib import Path

from ...model.errors import ConflictError
from ...model.storage.atomic_files import reading, remove, write_export

CONTENTS = "wordlens-site.json"
"""Lists what an export wrote, so that the next can take away pages that it no longer has."""


def check_folder(folder: Path, names: Iterable[str]) -> set[str]:
    """Refuses to replace a file that no export wrote. Returns those that the last export did."""
    with reading(folder / CONTENTS):
        has_site = (folder / CONTENTS).exists()
        older = set(json.loads((folder / CONTENTS).read_bytes()) if has_site else ())
    if taken := sorted(name for name in names if name not in older and (folder / name).exists()):
        raise ConflictError(
            f"“{folder}” has a file {taken[0]} of its own, which the site would replace. "
            "Give another folder."
        )
    return older


def write_site(folder: Path, files: dict[str, bytes]) -> None:
    outdated = check_folder(folder, files) - files.keys()
    listed = files | {CONTENTS: json.dumps(sorted(files)).encode()}
    write_export(folder, {name: [content] for name, content in listed.items()})
    for file in folder.iterdir():
        if file.name in outdated and file.is_file():
            remove(file)
