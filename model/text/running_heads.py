"""Which lines of printed pages are running heads or page numbers, and not prose."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import regex

_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_TENS = [numeral.translate(str.maketrans("ivx", "xlc")) for numeral in _UNITS]
_ROMAN = {_TENS[number // 10] + _UNITS[number % 10]: number for number in range(1, 100)}
_NUMBER = regex.compile(r"\b(?:[0-9]{1,5}|[ivxlc]{1,8})\b")
_PAGE_NUMBER = regex.compile(rf"(?i)\W*(page )?{_NUMBER.pattern}(( of |\W+)\d+)?\W*")
_ENDS_AS_PROSE = regex.compile(r"\p{Terminal_Punctuation}[\p{Pf}\"']?$")
_LONGEST_HEAD = 200


class PrintedLine(NamedTuple):
    text: str
    baseline: float
    size: float


def running_heads(pages: list[list[PrintedLine]]) -> dict[tuple[int, PrintedLine], str]:
    """Maps (page number, line) to “running heads” or “page numbers”, for each such line."""
    lines = [line for page in pages for line in page]
    body_size = median(line.size for line in lines)
    spacing = median([abs(a.baseline - b.baseline) for a, b in pairwise(lines)] or [0])
    edges = {
        (number, line): (row, list(_likenesses(line, number, row, is_apart, body_size)))
        for number, page in enumerate(pages)
        for line, row, is_apart in _edges(page, spacing)
        if _may_be_head(line, body_size)
    }
    seen = Counter(likeness for _, likenesses in edges.values() for likeness in set(likenesses))
    # A refrain also stands elsewhere on the pages.
    at_edges = Counter((line.text, line.size) for _, line in edges)
    anywhere = Counter((line.text, line.size) for line in lines)
    recurring = {
        (number, line): row
        for (number, line), (row, likenesses) in edges.items()
        if any(seen[likeness] > 1 for likeness in likenesses)
        and (
            at_edges[line.text, line.size] > 2 / 3 * anywhere[line.text, line.size]
            or _PAGE_NUMBER.fullmatch(line.text)
        )
    }
    # Prose can recur by chance, but not in the same row of many pages.
    rows, printed = Counter(recurring.values()), sum(map(bool, pages))
    return {
        (number, line): "page numbers" if _PAGE_NUMBER.fullmatch(line.text) else "running heads"
        for (number, line), row in recurring.items()
        if rows[row] > printed / 3 or line.text.isdecimal() or line.text in _ROMAN
    }


def _edges(page: list[PrintedLine], spacing: float) -> Iterator[tuple[PrintedLine, int, bool]]:
    """The lines of the top and bottom rows, 1 and -1, and of the next rows if a gap follows."""
    from_top = sorted({round(line.baseline) for line in page}, reverse=True)
    for side, levels in ((-1, from_top[::-1][:3]), (1, from_top[:3])):
        gaps = [abs(outer - inner) > 1.5 * spacing for outer, inner in pairwise(levels)]
        for depth, level in enumerate(levels):
            if (is_apart := any(gaps[depth:])) or depth == 0:
                in_row = (line for line in page if round(line.baseline) == level)
                yield from ((line, side * (depth + 1), is_apart) for line in in_row)


def _may_be_head(line: PrintedLine, body_size: float) -> bool:
    """A chapter's own title is in larger type, and a line of prose may end as a clause does."""
    if line.size > 1.15 * body_size or len(line.text) > _LONGEST_HEAD:
        return False
    return line.size < body_size or line.text.isupper() or not _ENDS_AS_PROSE.search(line.text)


def _likenesses(
    line: PrintedLine, page: int, row: int, is_apart: bool, body_size: float
) -> Iterator[tuple[object, ...]]:
    """What a running head may share with those of other pages."""
    text, level = line.text.lower(), round(line.baseline / 6)
    yield "words", text, level
    if row == 1 and is_apart and line.size < body_size:
        yield "small type", line.size, level
    for match in _NUMBER.finditer(text):
        if number := int(match[0]) if match[0].isdigit() else _ROMAN.get(match[0]):
            yield "words and page number", text[: match.start()], number - page, text[match.end() :]
            if is_apart:
                yield "page number", number - page, level
