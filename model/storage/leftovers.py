"""Clears up after a process that was killed while it imported or saved."""

from contextlib import suppress

from ..errors import WordlensError
from .atomic_files import PARTIAL, changing
from .label_store import ARRIVING
from .library import Library
from .work_folders import discard_abandoned


def clear_leftovers(library: Library) -> None:
    """It leaves alone whatever another process is working on, and it never fails."""
    home = library.home
    discard_abandoned(home)
    for pattern in (f"experiments/{PARTIAL}", f"spaces/{PARTIAL}", f"labels/*/{PARTIAL}"):
        for scratch in list(home.glob(pattern)):
            with suppress(WordlensError), changing(scratch.parent):
                pass  # a change clears the scratch path, once no other writer is using it
    for kind in ("experiments", "spaces"):
        for arriving in list(home.glob(f"{kind}/[!.]*/{ARRIVING}")):
            folder = arriving.parent
            with suppress(WordlensError), changing(folder.parent):
                if library.folder(folder.name) == folder:
                    library.label_store(library.space(folder.name)).take_arriving(folder)
