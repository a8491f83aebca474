"""The passages of HTML. Markdown, Word files and EPUBs are read through it too."""

import re
import warnings
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from .gutenberg import has_licence
from .passages import Passage
from .tokens import normalise

BLOCKS = frozenset(
    "address article aside blockquote br caption center dd details div dl dt figcaption figure "  # noqa: SIM905
    "footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary table "
    "td th tr ul".split()
)
DEEPEST = 512
"""Browsers nest no deeper, and the parser would slow down with the square of the depth."""

_OUTSIDE, _NOT_TEXT = "menus and other text outside the article", "not text"
# Each name is a tag, a role or an epub:type.
_MARKS = {
    name: what
    for what, names in {
        _NOT_TEXT: "script style title template noscript svg math iframe rt",
        _OUTSIDE: "nav button select textarea navigation contentinfo dialog toc",
        "footnotes": "footnote footnotes endnote endnotes rearnote",
        "footnote marks": "noteref",
        "page numbers": "pagebreak",
    }.items()
    for name in names.split()
}
# Any other footer may be the signature of a letter.
_MARKS_INSIDE = {("pre", "code"): "code", ("body", "footer"): _OUTSIDE}
_DRAWN_LETTER = re.compile(r"(?:(?i:.{0,30}(?:cap|initial|letter)\w{0,4})\W+)?(\W?[^\W\d_])")
_NEXT_LINK = re.compile(r"</a>(?=<a\s[^<>]{1,300}>[A-Z])")

Place = frozenset[tuple[str, str]]
"""The tag and first class of each block around a passage. post-12 is the same class as post-13."""


class _Element(NamedTuple):
    tag: str
    what: str
    place: Place
    first_piece: int


class _Pieces:
    """Takes lxml's events, because its tree would end in silence at 256 unclosed tags."""

    def __init__(self) -> None:
        self.found: list[tuple[str, str, Place | None]] = []
        self.open = [_Element("", "", frozenset(), 0)]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        parent, place = self.open[-1], self.open[-1].place
        if tag in BLOCKS:
            self.found.append(("\n", "", None))
            place |= {(tag, re.split(r"[\s\d]", attributes.get("class", "").strip())[0])}
        elif tag == "img" and (letter := _DRAWN_LETTER.fullmatch(attributes.get("alt", ""))):
            self.data(f"\n{letter[1]}\n")  # a drop cap, which is joined to its word later
        what = _mark(tag, attributes, parent.tag) or parent.what
        what = _NOT_TEXT if parent.what == _NOT_TEXT else what
        self.open.append(_Element(tag, what, place, len(self.found)))

    def data(self, text: str) -> None:
        if (element := self.open[-1]).what != _NOT_TEXT:
            self.found.append((text, element.what, element.place))

    def end(self, tag: str) -> None:
        _, what, place, first = self.open.pop()
        if tag in BLOCKS:
            self.found.append(("\n", "", None))
        elif tag == "sup" and not what and len(self.found) - first < 9:
            raised = "".join(text for text, _, _ in self.found[first:])
            if len(raised) < 20 and not raised.isalpha():
                self.found[first:] = [(raised, "footnote marks", place)]

    def close(self) -> None:
        pass


def _mark(tag: str, attributes: Mapping[str, str], parent: str) -> str:
    roles = f"{attributes.get('role', '')} {attributes.get('epub:type', '')}".replace("doc-", "")
    style = attributes.get("style", "").replace(" ", "")
    is_hidden = attributes.get("hidden", "until-found") != "until-found" or "display:none" in style
    if is_hidden and tag not in ("html", "body"):  # a script shows those once the page has loaded
        unnamed = "hidden text"
    elif {"pagenum", "pageno"} & set(attributes.get("class", "").split()):  # Project Gutenberg's
        unnamed = "page numbers"
    else:
        unnamed = _MARKS_INSIDE.get((parent, tag), "")
    return next((_MARKS[name] for name in (*roles.split(), tag) if name in _MARKS), unnamed)


def _placed(html: str) -> Iterator[tuple[Passage, Place | None]]:
    from lxml.etree import HTMLParser

    parser = HTMLParser(target=(pieces := _Pieces()), huge_tree=True)
    for part in re.finditer(r"(?is).+?(?=<(?:p|br|div|li)\b|\Z)", f"{html}\n"):
        parser.feed(part[0])
        parser.feed("".join(f"</{element.tag}>" for element in pieces.open[:DEEPEST:-1]))
    parser.close()
    for (what, place), run in groupby(pieces.found, key=lambda piece: piece[1:]):
        yield Passage("".join(text for text, _, _ in run), what), place


def html_passages(html: str) -> list[Passage]:
    """For a document that is all one text, and has no site around it."""
    return [passage for passage, _ in _placed(html)]


def web_page(html: str) -> list[Passage]:
    """trafilatura finds the article, and all that is marked up as the article is counts as prose.

    Its own text would lack repeated paragraphs, and all but one of a page's posts or chapters.
    """
    if has_licence(html):  # it is a book, and its licence can be found only by the lines around it
        return html_passages(html)
    with warnings.catch_warnings(action="ignore"):  # urllib3 warns that it has no SOCKS proxy
        from trafilatura import extract

    # In a menu, only the style sheet keeps Home and News apart.
    placed = list(_placed(_NEXT_LINK.sub(r"\g<0> ", html)))
    # A short link in a menu may well repeat one of the article's headings.
    clues = {
        (ends, what, place)
        for (text, what), place in placed
        if not what or (what == _OUTSIDE and len(text) > 200)
        for ends in (tuple(_words(text[:200])[:6]), tuple(_words(text[-200:])[-6:]))
    }
    phrases = _phrases(extract(html, fast=True, favor_recall=True) or "")
    found = {ends for ends, _, _ in clues}.intersection(phrases)
    article = {(what, place) for ends, what, place in clues if ends in found}

    def what_it_is(text: str, what: str, place: Place | None) -> str:
        if (what, place) in article:
            return ""
        return what or (_OUTSIDE if article and len(text.strip()) > 1 else "")  # not a drop cap

    return [Passage(text, what_it_is(text, what, place)) for (text, what), place in placed]


def _phrases(article: str) -> Iterator[tuple[str, ...]]:
    """Each run of six words, and each line or table cell that is shorter."""
    for words in filter(None, map(_words, re.split(r"[\n|]", article))):
        yield from (tuple(words[at : at + 6]) for at in range(max(len(words) - 5, 1)))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", normalise(text))
