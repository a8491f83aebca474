"""Word look-up with no server: each word's page, rendered, in compressed packs."""

import gzip
import html
import re
from collections.abc import Sequence
from functools import cache

from pydantic_core import to_json

from ...model.progress import Progress, Report
from ...model.storage.library import Library
from ..rendering.selection import Selection
from ..routes.showing import respond
from ..routes.unattended import unattended
from ..services import Services
from ..views.site import NEIGHBOURS
from .links import SiteLinks
from .locations import Location, file_stem

MOST_OF_A_SPACE, MOST_OF_AN_EXPERIMENT = 20_000, 10_000
"""An experiment's word takes twice the room, with its next words and its lines."""
COMMONEST = 5000
WORDS_A_PACK = 64
_PARTS = "finding,neighbours,probe,next,lines"
_WORD_LINK = re.compile(r'<a class="word" href="([^"]*)">(.*?)</a>', re.DOTALL)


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


async def packed(
    services: Services, subject: str, words: Sequence[str], links: SiteLinks, report: Report
) -> dict[str, bytes]:
    file_of = cache(lambda address: links.to(Location.at(html.unescape(address))))

    def relinked(link: re.Match[str]) -> str:
        file = file_of(link[1])
        return f'<a class="word" href="{file}">{link[2]}</a>' if file else link[2]

    async def rendered(word: str) -> str:
        page = unattended(
            services, NEIGHBOURS, {"experiment": [subject], "word": [word], "show": [_PARTS]}
        )
        text = bytes((await respond(page)).body).decode()
        result, _, note = text.partition('<div id="result">')[2].rpartition("</div>")
        return re.sub(r"\n\s+", "\n", _WORD_LINK.sub(relinked, result) + note.strip())

    packs = {}
    for start in range(0, len(words), WORDS_A_PACK):
        report(Progress(f"Looking up the words of {subject}", start / len(words)))
        pages = [await rendered(word) for word in words[start : start + WORDS_A_PACK]]
        # Not named .gz, which some hosts would unpack and others not.
        name = f"{file_stem('words', (subject, start))}.bin"
        packs[name] = gzip.compress(to_json(pages), mtime=0)
    listing = {"words": words, "packs": list(packs), "each": WORDS_A_PACK}
    return packs | {list_file(subject): to_json(listing)}
