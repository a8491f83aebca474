"""The passages of Markdown."""

import html
import re
from collections.abc import Iterator

from .html_text import BLOCKS, html_passages
from .passages import Passage

_FRONT_MATTER = re.compile(r"---\n(?=[\w-]+:).{0,5000}?\n---\n", re.DOTALL)
# Markdown lets a fence that is never closed run to the end, and writers use ~~~ between scenes.
_CODE_OR_UNSEEN = re.compile(
    r"""(?P<code>^[ >]*(?P<fence>`{3,}+|~{3,}+(?=[ ]?(\{|\w[^\n~ ]*$)))[^`\n]*\n
        (?:(?![ >]*(?P=fence)).*\n)*+[ >]*(?P=fence)[`~]*$)
    | ^[ >]*(`{3,}+(?!.*`)|~{3,})  # any other fence
    | ^[ ]*<!--(?s:.{0,5000}?)-->
    | ^[ ]*<(?P<tag>script|style)[^>\n]*>(?![ ][a-z]+[ ][a-z]+[ ])(?s:.{0,5000}?)</(?P=tag)>$""",
    re.MULTILINE | re.VERBOSE,
)


def markdown(text: str) -> Iterator[Passage]:
    from markdown_it import MarkdownIt

    text = "\n".join(map(str.rstrip, text.splitlines()))
    if front_matter := _FRONT_MATTER.match(text):
        yield Passage(front_matter[0].strip("-\n"), "front matter")
        text = text[front_matter.end() :]
    # Otherwise an indented paragraph would be code, and a line that begins with <script> a script.
    parser = MarkdownIt(options_update={"maxNesting": 100})
    parser.enable("table").disable(["code", "html_block"])
    parser.add_render_rule("html_inline", lambda _, tokens, at, *__: _harmless(tokens[at].content))
    text = _CODE_OR_UNSEEN.sub(lambda found: found["code"] or "", text)
    yield from html_passages(parser.render(text))


def _harmless(tag: str) -> str:
    """A tag that a sentence only names, and so never closes, must not hide what follows it."""
    if " " in tag.rstrip("/ >") and "=" not in tag and not tag.startswith("<!"):
        return html.escape(tag)  # <I can hear you> is how some stories write a thought
    name = re.split(r"\W", tag.lower().strip("</"))[0]
    return "<br>" if name in BLOCKS else tag if name == "sup" else ""
