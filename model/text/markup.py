"""The prose of a web page, of Markdown and of subtitles."""

import html
import re
import warnings
from collections.abc import Iterator
from itertools import groupby

from bs4 import BeautifulSoup, UnusualUsageWarning
from bs4.element import NavigableString, PageElement, Tag

_BLOCKS = frozenset(
    "address article blockquote br caption dd details div dl dt figcaption figure form h1 h2 "  # noqa: SIM905
    "h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr ul".split()
)
_NOT_PROSE = frozenset(
    "script style title template noscript svg math iframe nav footer aside button select "  # noqa: SIM905
    "textarea rt".split()
)
_NOT_PROSE_ROLES = ("navigation", "contentinfo", "doc-noteref", "doc-pagebreak")
_FRONT_MATTER = re.compile(r"\A---\n(?=[\w-]+:).{0,5000}?\n---\n", re.DOTALL)
_WORD_TIME = re.compile(r"<[\d:.]{9,12}>")


def web_page(text: str) -> str:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):  # such as XHTML
        page = BeautifulSoup(text, "html.parser")
    return "".join(_prose(page))


def markdown(text: str) -> str:
    from markdown_it import MarkdownIt

    body = _FRONT_MATTER.sub("", "\n".join(map(str.rstrip, text.splitlines())))
    # An indented paragraph would count as code. Only what is fenced does.
    return web_page(MarkdownIt().enable("table").disable("code").render(body))


def subtitles(text: str) -> str:
    from pysubs2 import SSAFile

    plain, timed_words = _WORD_TIME.subn("", "\n".join(text.splitlines()))
    # What follows a blank line is a comment, or the name of the next cue.
    cues = (
        it.plaintext.partition("\n\n")[0] for it in SSAFile.from_string(plain).get_text_events()
    )
    lines = (line for cue in cues for line in map(str.strip, cue.splitlines()) if line)
    if timed_words:  # automatic captions roll up, and so show each line more than once
        lines = (line for line, _ in groupby(lines))
    return html.unescape("\n".join(lines))


def _prose(page: Tag) -> Iterator[str]:
    """Without recursion, since tags that are never closed nest by the thousand."""
    ahead: list[PageElement | str] = [page]
    while ahead:
        part = ahead.pop()
        if isinstance(part, Tag) and _is_prose(part):
            gap = ["\n"] if part.name in _BLOCKS else []
            ahead += [*gap, *reversed(part.contents), *gap]
        elif isinstance(part, str) and type(part) in (str, NavigableString):  # not a comment
            yield part


def _is_prose(tag: Tag) -> bool:
    is_code = tag.name == "code" and tag.parent is not None and tag.parent.name == "pre"
    is_footnote_mark = tag.name == "sup" and not (tag.string or "").isalpha()
    is_aside = tag.has_attr("hidden") or tag.get("role") in _NOT_PROSE_ROLES
    return not (tag.name in _NOT_PROSE or is_code or is_footnote_mark or is_aside)
