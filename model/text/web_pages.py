"""Which passages of a web page are its article, and which are the site around it."""

import re
import warnings
from collections.abc import Iterator

from .gutenberg import has_licence
from .html_text import OUTSIDE, Ancestors, placed_passages
from .passages import Passage
from .tokens import normalise

MOST_PASSAGES = 30_000
"""Beyond this a page is a book, and trafilatura's time would grow with the square of its length."""

_NEXT_LINK = re.compile(r"</a>(?=<a\s[^<>]{1,300}>[A-Z])")


def web_page(html: str) -> list[Passage]:
    """trafilatura finds the article, and every passage that is marked up like it counts as prose.

    Its own text would lack repeated paragraphs, and all but one of a page's posts or chapters.
    """
    # In a menu, only the style sheet keeps Home and News apart.
    placed = list(placed_passages(_NEXT_LINK.sub(r"\g<0> ", html)))
    # A book is read whole. Its licence could not be found without the lines that mark it.
    if has_licence(html) or sum(place is not None for _, place in placed) > MOST_PASSAGES:
        return [passage for passage, _ in placed]
    with warnings.catch_warnings(action="ignore"):  # urllib3 warns that it has no SOCKS proxy
        from trafilatura import extract

    # A short link in a menu may well repeat one of the article's headings.
    clues = {
        (ends, what, place)
        for (text, what), place in placed
        if not what or (what == OUTSIDE and len(text) > 200)
        for ends in (tuple(_words(text[:200])[:6]), tuple(_words(text[-200:])[-6:]))
    }
    phrases = _phrases(extract(html, fast=True, favor_recall=True) or "")
    found = {ends for ends, _, _ in clues}.intersection(phrases)
    article = {(what, place) for ends, what, place in clues if ends in found}

    def what_it_is(text: str, what: str, place: Ancestors | None) -> str:
        if (what, place) in article:
            return ""
        is_drop_cap_or_blank = len(text.strip()) < 2
        return what or ("" if is_drop_cap_or_blank or not article else OUTSIDE)

    return [Passage(text, what_it_is(text, what, place)) for (text, what), place in placed]


def _phrases(article: str) -> Iterator[tuple[str, ...]]:
    """Each run of six words, and each line or table cell that is shorter."""
    for words in filter(None, map(_words, re.split(r"[\n|]", article))):
        yield from (tuple(words[at : at + 6]) for at in range(max(len(words) - 5, 1)))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", normalise(text))
