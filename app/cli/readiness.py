"""`wordlens check`: can this machine give a lesson with no internet?"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import psutil

from ...model.errors import InputError, UnavailableError, WordlensError
from ...model.lab.files.catalogue import BUILT_IN_MODELS, DEFAULT_MODEL
from ...model.lab.files.model_files import damaged_file, is_downloaded
from ...model.storage.atomic_files import ROOM_TO_SAVE, changing, write_through
from ...model.storage.library import SHIPPED, Library
from ...model.text import nltk_data
from ..classroom.network import lan_addresses
from ..classroom.shelf import passed_over, shelf
from ..rendering.assets import FILES
from ..routes.lessons.checks import checked_shelf
from .listening import listen
from .unserved import unserved

LEAST_MEMORY_GB = 2


@dataclass(frozen=True)
class Finding:
    passed: bool
    essential: bool
    text: str


def check_readiness(library: Library, port: int) -> Iterator[Finding]:
    def shipped() -> str:
        for name in SHIPPED:
            library.open(name)
        if missing := [name for name, file in FILES.items() if not file.is_file()]:
            raise UnavailableError(f"{missing[0]} is missing.")
        return "The shipped experiments open, and the pages' scripts are here."

    def lessons() -> str:
        for entry in (found := shelf(library)):
            entry.opened()
        return f"All {len(found)} lessons open."

    def lesson_views() -> str:
        with unserved(library) as (services, loop):
            found = loop.call(checked_shelf, services)
        slips = [f"{entry.file} has a slip. {said}" for entry in found for said in entry.warnings]
        if slips:
            raise InputError("\n     ".join(slips))
        return "Every view in the lessons opens."

    def lessons_folder() -> str:
        if unread := passed_over(library):
            raise InputError("\n     ".join(unread))
        return "Nothing in the lessons folder is passed over."

    def home() -> str:
        with changing(library.home) as scratch:
            write_through(scratch, bytes(ROOM_TO_SAVE))
        return f"There is room to save an experiment in {library.home}."

    def free_port() -> str:
        listen("0.0.0.0", port).close()
        return f"Port {port} is free. A firewall may still ask whether to let phones in."

    def network() -> str:
        if not (addresses := lan_addresses()):
            raise UnavailableError("This machine is on no network, so phones cannot join.")
        return f"Phones on this network can try http://{addresses[0].host}:{port}/join."

    def memory() -> str:
        if (free := psutil.virtual_memory().available / 1e9) < LEAST_MEMORY_GB:
            raise UnavailableError(f"Only {free:.1f} GB of memory is free; the lab needs 2.")
        return f"{free:.0f} GB of memory is free."

    def tagger() -> str:
        if not all(map(nltk_data.is_present, (*nltk_data.TAGGER, *nltk_data.TEXTS))):
            raise UnavailableError(
                "NLTK's data is missing: your own texts get borrowed labels, and only the two "
                "shipped corpora can be picked by name."
            )
        return "NLTK's tagger and texts are here."

    def model() -> str:
        if not is_downloaded(DEFAULT_MODEL):
            state = "damaged" if damaged_file(DEFAULT_MODEL) else "missing"
            raise UnavailableError(f"GPT-2 is {state}: the lab shows stored examples only.")
        return "GPT-2 is here."

    def other_models() -> str:
        others = [listed for listed in BUILT_IN_MODELS if listed.name != DEFAULT_MODEL]
        if damaged := [listed for listed in others if damaged_file(listed.name)]:
            names = " ".join(listed.name for listed in damaged)
            raise UnavailableError(
                f"The files of {' and '.join(listed.title for listed in damaged)} are damaged. "
                f"Run “wordlens fetch {names}” while you are online."
            )
        return "None of the lab's other models is damaged."

    fetch = "Run “wordlens fetch” while you are online."
    checks: list[tuple[Callable[[], str], bool, str]] = [
        (shipped, True, "Install Wordlens again."),
        (lessons, True, "Mend or remove that file."),
        (lesson_views, False, ""),
        (lessons_folder, False, ""),
        (home, True, "Free some space, or give another folder with --home."),
        (free_port, True, ""),
        (network, False, "Join the room's Wi-Fi or start a hotspot; it needs no internet."),
        (memory, False, "Close some other programs."),
        (tagger, False, fetch),
        (model, False, fetch),
        (other_models, False, ""),
    ]
    for check, essential, remedy in checks:
        try:
            yield Finding(True, essential, check())
        except WordlensError as error:
            yield Finding(False, essential, f"{error} {remedy}".strip())
