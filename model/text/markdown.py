"""The passages of Markdown."""

import re
from collections.abc import Iterator

from .passages import Passage
from .web_pages import BLOCKS, html_passages

_FRONT_MATTER = re.compile(r"---\n(?=[\w-]+:).{0,5000}?\n---\n", re.DOTALL)
# Markdown lets a fence that is never closed run to the end, and writers use ~~~ between scenes.
_FENCE = re.compile(
    r"(?P<code>^[ >]*(?P<fence>`{3,}+|~{3,}+(?= ?[\w{][^\n~ ]*$))[^`\n]*\n"
    r"(?:.*\n){0,2000}?[ >]*(?P=fence)[`~]*$)|^[ >]*(?:`{3,}+(?!.*`)|~{3,})",
    re.MULTILINE,
)
_UNSEEN = re.compile(
    r"^ *(?:<!--.{0,5000}?-->|<(script|style)[^>\n]*>(?! [a-z]+ [a-z]+ ).{0,5000}?</\1>$)",
    re.MULTILINE | re.DOTALL,
)


def markdown(text: str) -> Iterator[Passage]:
    from markdown_it import MarkdownIt

    text = "\n".join(map(str.rstrip, text.splitlines()))
    if front_matter := _FRONT_MATTER.match(text):
        yield Passage(front_matter[0].strip("-\n"), "front matter")
        text = text[front_matter.end() :]
    # Otherwise an indented paragraph would be code, and a line that begins with <script> a script.
    parser = MarkdownIt().enable("table").disable(["code", "html_block"])
    parser.add_render_rule("html_inline", lambda _, tokens, at, *__: _harmless(tokens[at].content))
    text = _FENCE.sub(lambda found: found["code"] or "", _UNSEEN.sub("", text))
    yield from html_passages(parser.render(text))


def _harmless(tag: str) -> str:
    """A tag that a sentence only names, and so never closes, must not hide what follows it."""
    name = re.split(r"\W", tag.lower().strip("</"))[0]
    return "<br>" if name in BLOCKS else tag if name == "sup" else ""
