"""The passages of HTML. Markdown, Word files and EPUBs are read through it too."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from .passages import Passage

BLOCKS = frozenset(
    "address article aside blockquote br caption center dd details div dl dt figcaption figure "  # noqa: SIM905
    "footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary table "
    "td th tr ul".split()
)
DEEPEST = 512
"""Browsers nest no deeper, and the parser would slow down with the square of the depth."""

OUTSIDE, _NOT_TEXT = "menus and other text outside the article", "not text"
# Each name is a tag, a role or an epub:type.
_MARKS = {
    name: what
    for what, names in {
        _NOT_TEXT: "script style title",
        "pictures and formulas": "svg math",
        "hidden text": "template noscript iframe rt",
        OUTSIDE: "nav button select textarea navigation contentinfo dialog toc",
        "footnotes": "footnote footnotes endnote endnotes rearnote",
        "footnote marks": "noteref",
        "page numbers": "pagebreak",
    }.items()
    for name in names.split()
}
# Any other footer may be the signature of a letter.
_MARKS_INSIDE = {("pre", "code"): "code", ("body", "footer"): OUTSIDE}
_DRAWN_LETTER = re.compile(r"(?:(?i:.{0,30}(?:cap|initial|letter)\w{0,4})\W+)?(\W?[^\W\d_])")

Ancestors = frozenset[tuple[str, str]]
"""The tag and first class of each block around a passage. Numbers in a class are ignored."""


class _Element(NamedTuple):
    tag: str
    what: str
    place: Ancestors
    first_piece: int


class _Pieces:
    """Takes lxml's events, because its tree would end in silence at 256 unclosed tags."""

    def __init__(self) -> None:
        self.found: list[tuple[str, str, Ancestors | None]] = []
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
    # Text that is hidden until found is only folded away, as Wikipedia's sections are on a phone.
    is_hidden = attributes.get("hidden", "until-found") != "until-found" or "display:none" in style
    if is_hidden and tag not in ("html", "body"):  # a script shows those once the page has loaded
        unnamed = "hidden text"
    elif {"pagenum", "pageno"} & set(attributes.get("class", "").split()):  # Project Gutenberg's
        unnamed = "page numbers"
    else:
        unnamed = _MARKS_INSIDE.get((parent, tag), "")
    return next((_MARKS[name] for name in (*roles.split(), tag) if name in _MARKS), unnamed)


def placed_passages(html: str) -> Iterator[tuple[Passage, Ancestors | None]]:
    from lxml.etree import HTMLParser

    parser = HTMLParser(target=(pieces := _Pieces()), huge_tree=True)
    # It is fed a paragraph at a time, so that tags that nest too deeply can be closed in between.
    for part in re.finditer(r"(?is).+?(?=<(?:p|br|div|li)\b|\Z)", f"{html}\n"):
        parser.feed(part[0])
        parser.feed("".join(f"</{element.tag}>" for element in pieces.open[:DEEPEST:-1]))
    parser.close()
    for (what, place), run in groupby(pieces.found, key=lambda piece: piece[1:]):
        yield Passage("".join(text for text, _, _ in run), what), place


def html_passages(html: str) -> list[Passage]:
    """For a document that is all one text, and has no site around it."""
    return [passage for passage, _ in placed_passages(html)]
