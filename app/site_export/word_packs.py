"""Word look-up with no server: each word's page, rendered, in compressed packs."""

import asyncio
import gzip
import html
import re
from concurrent.futures import Executor, Future
from functools import lru_cache, partial

from pydantic_core import to_json

from ...model.progress import Progress, Report
from ...model.storage.library import Library
from ..rendering.selection import Selection
from ..routes.showing import respond
from ..routes.unattended import unattended
from ..views.site import GLOSSARY, NEIGHBOURS
from .links import SiteLinks
from .locations import Location, file_stem
from .site_library import Source

MOST_OF_A_SPACE, MOST_OF_AN_EXPERIMENT = 20_000, 10_000
"""An experiment's word takes twice the room, with its next words and its lines."""
COMMONEST = 5000
WORDS_A_PACK = 64
_PARTS = "finding,neighbours,probe,next,lines"
_LINK = re.compile(r'<a\b([^>]*?) href="([^"]*)"([^>]*)>(.*?)</a>', re.DOTALL)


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
    """Workers make the packs, so that a site's pages can be rendered meanwhile."""

    def __init__(self, source: Source, workers: Executor) -> None:
        self._source, self._workers = source, workers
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
            f"{file_stem('words', (subject, start))}.bin": self._workers.submit(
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
    services, links = source.services, _links(source, subject, words)
    chosen = Selection(services.library, subject, None)

    def relinked(link: re.Match[str]) -> str:
        file = links.to_address(html.unescape(link[2]))
        return f'<a{link[1]} href="{file}"{link[3]}>{link[4]}</a>' if file else link[4]

    async def rendered(word: str) -> str:
        page = unattended(
            services, NEIGHBOURS, {"experiment": [subject], "word": [word], "show": [_PARTS]}
        )
        page.chosen = chosen  # which need not be opened again for each word
        text = bytes((await respond(page)).body).decode()
        result, _, note = text.partition('<div id="result">')[2].rpartition("</div>")
        return re.sub(r"\n\s+", "\n", _LINK.sub(relinked, result) + note.strip())

    async def pages() -> list[str]:
        return [await rendered(word) for word in words[start : start + WORDS_A_PACK]]

    return gzip.compress(to_json(asyncio.run(pages())), compresslevel=6, mtime=0)


@lru_cache(1)
def _links(source: Source, subject: str, words: tuple[str, ...]) -> SiteLinks:
    """A word's page links only to other words, and to the glossary."""
    locate = partial(Location.at, library=source.services.library)
    return SiteLinks(locate, [subject], [Location(GLOSSARY)], {subject: set(words)})
