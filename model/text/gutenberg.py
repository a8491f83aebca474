"""Project Gutenberg's licences, in the forms that they have had since the 1990s."""

import re
from collections.abc import Iterator

from .passages import Passage

LONGEST_HEADER = 15_000
"""In characters. A book that can be trained on is longer."""

_MARKER = re.compile(
    r"(?P<book_starts>\*{3}\s*START OF (THE|THIS)\s+PROJECT\s+GUTENBERG[^*]{0,400}\*{3})"
    r"|(?P<book_ends>\*{3}\s*END OF (THE|THIS)\s+PROJECT\s+GUTENBERG"
    r"|^\W{0,9}End of (the |this )?Project Gutenberg)"
    r"|(?P<print_starts>^\W{0,9}(START\W{1,4}THE|The Legal) SMALL PRINT)"
    r"|(?P<print_ends>^\W{0,9}(END\W{1,4}(OF )?THE SMALL PRINT|SMALL PRINT!.*END\*).*)",
    re.IGNORECASE | re.MULTILINE,
)
# Short paragraphs about the file, which may stand between the last marker and the book.
_CREDITS = re.compile(
    r"\A(\s*+(?=(.+\n){0,5}.*(Project\s+Gutenberg|\be-?text\b|Proofreading\s+Team))"
    r"(.{1,200}\n){1,6}(?= *\n))+",
    re.IGNORECASE,
)


def has_licence(text: str) -> bool:
    return _MARKER.search(text) is not None


def books_and_licences(text: str) -> Iterator[Passage]:
    """The small print of an old file may stand before its book, or after."""
    markers = list(_MARKER.finditer(text))
    starts = [0, *(marker.end() for marker in markers)]
    ends = [*(marker.start() for marker in markers), len(text)]
    kinds = [None, *(marker.lastgroup for marker in markers), None]
    outside = [
        (end - len(_CREDITS.sub("", text[start:end])) if markers else start, end, after)
        for start, end, before, after in zip(starts, ends, kinds, kinds[1:], strict=False)
        if before not in ("book_ends", "print_starts")
    ]
    books = [
        (start, end, after)
        for start, end, after in outside
        if text[start:end].strip()
        and (after in ("book_ends", None) or end - start > LONGEST_HEADER)
    ]
    done = 0
    for start, end, _ in [*(books or outside), (len(text), len(text), None)]:
        yield Passage(text[done:start], "Project Gutenberg’s header and licence")
        yield Passage(f"{text[start:end]}\n")
        done = end
