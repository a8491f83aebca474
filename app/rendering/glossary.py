"""The field's standard terms. A page links each to its meaning, and `/glossary` lists them all."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup, escape

from ..views.site import GLOSSARY
from .page import Page


@dataclass(frozen=True)
class Term:
    name: str
    means: str
    see: str
    """The address of the view that shows it."""
    also: Sequence[str] = ()
    """Other ways to write it. A plural in -s needs no entry."""

    @property
    def anchor(self) -> str:
        return self.name.lower().replace(" ", "-")


_WRITTEN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
TOPICS = {
    topic: [Term(name, **entry) for name, entry in terms.items()]
    for topic, terms in _WRITTEN.items()
}
_TERMS = {
    spelling.lower(): term
    for terms in TOPICS.values()
    for term in terms
    for spelling in (term.name, *term.also)
}
_SPELLINGS = "|".join(
    re.escape(spelling).replace(r"\ ", r"\s+") for spelling in sorted(_TERMS, key=len, reverse=True)
)
# What users typed and what models wrote stands in quotes or in <bdi>, and is never a term.
_LEFT_ALONE = r"<(a|bdi|button|code|label|math|summary|svg)\b.*?</\1>|<[^>]*>|“[^”]*”"
_FINDER = re.compile(
    rf"{_LEFT_ALONE}|(?<![\w-])(?P<term>{_SPELLINGS})s?(?![\w-])", re.DOTALL | re.IGNORECASE | re.A
)


def explained(html: str, page: Page) -> Markup:
    """The text, with the first mention of each term linked to its meaning."""
    return _linked(str(escape(html)), page.links.plain(GLOSSARY.path))


def with_controls_explained(content: Markup, page: Page) -> Markup:
    """Cards are titled by macros that know no page, so their note “the control” is linked here."""
    note = Markup("<small>the control</small>")
    return content.replace(note, explained(note, page))


@lru_cache(512)  # most passages are the same on every load
def _linked(html: str, glossary: str) -> Markup:
    seen = set()

    def link(found: re.Match[str]) -> str:
        term = found["term"] and _TERMS[" ".join(found["term"].lower().split())]
        if not term or term.name in seen:
            return found[0]
        seen.add(term.name)
        return (
            f'<a class="defined" href="{glossary}#{term.anchor}" data-term="{escape(term.name)}" '
            f'data-means="{escape(term.means)}">{found[0]}</a>'
        )

    return Markup(_FINDER.sub(link, html))
