"""`wordlens check`: can this machine give a lesson with no internet?"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

from ...model.errors import InputError, UnavailableError, WordlensError
from ...model.lab.chat.twins import SIZE, TWINS
from ...model.lab.files.catalogue import DEFAULT_MODEL, DEFAULT_SENTENCE_MODEL, listed_models
from ...model.lab.files.model_files import damaged_file, is_downloaded
from ...model.storage.atomic_files import ROOM_TO_SAVE, changing, write_through
from ...model.storage.library import SHIPPED, Library
from ...model.text import nltk_data
from ..classroom.lesson_folders import lesson_entries, passed_over
from ..classroom.network import lan_addresses
from ..rendering.assets import FILES
from ..routes.lessons.checks import checked_lessons
from .listening import listen
from .unserved import unserved

LEAST_MEMORY_GB = 2


@dataclass(frozen=True)
class Finding:
    passed: bool
    essential: bool
    text: str


def check_readiness(library: Library, port: int) -> list[Finding]:
    findings = []

    @contextmanager
    def check(success: str, remedy: str = "", essential: bool = False) -> Iterator[None]:
        try:
            yield
            findings.append(Finding(True, essential, success))
        except WordlensError as error:
            findings.append(Finding(False, essential, f"{error} {remedy}".strip()))

    is_installed = "The shipped experiments open, and the pages' scripts are here."
    with check(is_installed, "Install Wordlens again.", essential=True):
        for name in SHIPPED:
            library.open(name)
        if missing := [name for name, file in FILES.items() if not file.is_file()]:
            raise UnavailableError(f"{missing[0]} is missing.")

    entries = lesson_entries(library)
    with check(f"All {len(entries)} lessons open.", "Mend or remove that file.", essential=True):
        for entry in entries:
            entry.opened()

    with check("Every view in the lessons opens."), unserved(library) as (services, loop):
        tried = loop.call(checked_lessons, services)
        slips = [f"{entry.file} has a slip. {said}" for entry in tried for said in entry.warnings]
        if slips:
            raise InputError("\n     ".join(slips))

    with check("Nothing in the lessons folder is passed over."):
        if unread := passed_over(library):
            raise InputError("\n     ".join(unread))

    has_room = f"There is room to save an experiment in {library.home}."
    make_room = "Free some space, or give another folder with --home."
    with check(has_room, make_room, essential=True), changing(library.home) as scratch:
        write_through(scratch, bytes(ROOM_TO_SAVE))

    is_free = f"Port {port} is free. A firewall may still ask whether to let phones in."
    with check(is_free, essential=True):
        listen("0.0.0.0", port).close()

    host = next((address.host for address in lan_addresses()), None)
    connect = "Join the room's Wi-Fi or start a hotspot; it needs no internet."
    with check(f"Phones on this network can try http://{host}:{port}/join.", connect):
        if host is None:
            raise UnavailableError("This machine is on no network, so phones cannot join.")

    free = psutil.virtual_memory().available / 1e9
    with check(f"{free:.0f} GB of memory is free.", "Close some other programs."):
        if free < LEAST_MEMORY_GB:
            raise UnavailableError(f"Only {free:.1f} GB of memory is free; the lab needs 2.")

    fetch = "Run “wordlens fetch” while you are online."
    with check("NLTK's tagger and texts are here.", fetch):
        if not all(map(nltk_data.is_present, (*nltk_data.TAGGER, *nltk_data.TEXTS))):
            raise UnavailableError(
                "NLTK's data is missing: your own texts get borrowed labels, and only the two "
                "shipped corpora can be picked by name."
            )

    usual = {DEFAULT_MODEL: "the lab shows", DEFAULT_SENTENCE_MODEL: "the Sentences pages show"}
    models = {listed.name: listed for listed in listed_models()}
    for name, pages in usual.items():
        with check(f"{models[name].title} is here.", fetch):
            if not is_downloaded(name):
                state = "damaged" if damaged_file(name) else "missing"
                raise UnavailableError(
                    f"{models[name].title} is {state}: {pages} stored examples only."
                )

    with check("The two models of the page Ask are here.", fetch.replace("fetch", "fetch --chat")):
        if not all(map(is_downloaded, TWINS[SIZE.default])):
            raise UnavailableError("The page Ask lacks a model, so it shows stored examples only.")

    with check("None of the lab's other models is damaged."):
        others = [listed for name, listed in models.items() if name not in usual]
        if damaged := [listed for listed in others if damaged_file(listed.name)]:
            names = " ".join(listed.name for listed in damaged)
            raise UnavailableError(
                f"The files of {' and '.join(listed.title for listed in damaged)} are damaged. "
                f"Run “wordlens fetch {names}” while you are online."
            )
    return findings
