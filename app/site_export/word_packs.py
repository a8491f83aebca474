"""Word look-up with no server: each word's page, rendered, in compressed packs."""

import asyncio
import gzip
import re
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import cache, lru_cache
from typing import Any

from pydantic_core import to_json

from ...model.progress import Progress, Report
from ...model.results.neighbours import neighbours
from ...model.results.word import look_up
from ...model.storage.library import Library
from ...model.text.labels import WORD_CLASS
from ..rendering.selection import Selection
from ..rendering.templating import templates
from ..routes.unattended import unattended
from ..views.site import GLOSSARY, NEIGHBOURS
from .links import word_address
from .locations import Location, file_stem
from .site_library import Source

MOST_OF_A_SPACE, MOST_OF_AN_EXPERIMENT = 20_000, 10_000
"""An experiment's word takes twice the room, with its next words and its lines."""
COMMONEST = 5000
WORDS_A_PACK = 64


def words_of(library: Library, name: str, is_exported: bool) -> list[str]:
    """All of what was exported, if they fit. Otherwise the commonest, and those on its maps."""
    space = library.space(name)
    fits = space.size <= (MOST_OF_AN_EXPERIMENT if library.trained(name) else MOST_OF_A_SPACE)
    rows = set(space.word_list.ids[: None if is_exported and fits else COMMONEST])
    for labels in library.label_set_titles(space):
        rows.update(Selection(library, name, labels).mapper.rows)
    return [space.words[row] for row in sorted(rows)]


def list_file(subject: str) -> str:
    return f"{file_stem('words', subject)}.json"


class WordPacks:
    """A worker makes the packs, so that a site's pages can be rendered meanwhile."""

    def __init__(self, source: Source, worker: Executor) -> None:
        self._source, self._worker = source, worker
        self._packs: dict[str, Future[bytes]] = {}
        self._lists: dict[str, bytes] = {}
        self.words: dict[str, tuple[str, ...]] = {}
        """Those that have been begun, by subject."""

    def begin(self, subject: str) -> None:
        if subject in self.words:
            return
        library = self._source.services.library
        is_exported = subject == library.space(self._source.name).name
        words = self.words[subject] = tuple(words_of(library, subject, is_exported))
        # Not named .gz, which some hosts would unpack and others not.
        packs = {
            f"{file_stem('words', (subject, start))}.bin": self._worker.submit(
                _pack, self._source, subject, words, start
            )
            for start in range(0, len(words), WORDS_A_PACK)
        }
        listing = {"words": words, "packs": list(packs), "each": WORDS_A_PACK}
        self._lists[list_file(subject)] = to_json(listing)
        self._packs |= packs

    async def files(self, report: Report) -> dict[str, bytes]:
        files = dict(self._lists)
        for done, (name, pack) in enumerate(self._packs.items()):
            report(Progress("Looking up the words", done / len(self._packs)))
            files[name] = await asyncio.wrap_future(pack)
        return files


def _pack(source: Source, subject: str, words: tuple[str, ...], start: int) -> bytes:
    pages = map(_renderer(source, subject, words), words[start : start + WORDS_A_PACK])
    return gzip.compress(to_json(list(pages)), compresslevel=6, mtime=0)


@lru_cache(1)
def _renderer(source: Source, subject: str, words: tuple[str, ...]) -> Callable[[str], str]:
    """It has a template of its own, since the view's whole page takes twice as long."""
    page = unattended(source.services, NEIGHBOURS, Location(NEIGHBOURS, subject).query)
    space, trained, labels = page.chosen.space, page.chosen.trained, page.chosen.labels
    macros: Any = templates.get_template("macros/exported_word.html").module
    is_word_class, listed = labels is not None and labels.name == WORD_CLASS, set(words)
    glossary = f'href="{page.links.plain(GLOSSARY.path)}#', f'href="{Location(GLOSSARY).file}#'

    @cache
    def named(word: str, label: str | None) -> Any:
        file = word_address(subject, word) if word in listed else None
        return macros.name(word, label, file, page.chosen.palette)

    def rendered(word: str) -> str:
        found = look_up(trained, labels, word) if trained else neighbours(space, word, labels)
        html = str(macros.noted(macros.word(page, found, named, is_word_class)))
        return re.sub(r"\n\s+", "\n", html.replace(*glossary))

    return rendered
