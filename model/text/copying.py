"""Finds the stretches of a written text that stand word for word in a corpus."""

from dataclasses import dataclass
from functools import lru_cache

from .corpus import Corpus

SHORTEST_MARKED = 5
"""Shorter stretches are mostly everyday phrases, and a 4-gram model copies four words by design."""
_NO_WORD = "\uffff"


@dataclass(frozen=True)
class Copied:
    longest: int
    """In words."""
    stretches: list[list[int]]
    """The places of the words in each stretch of five or more. The longer of two rivals wins."""


@lru_cache(16)
def find_copies(ids: tuple[int, ...], corpus: Corpus) -> Copied:
    """An id of 0 matches nothing, so it ends a stretch."""
    # With one character for each word, Python's own string search does the work.
    book = corpus.ids.astype("<u2").tobytes().decode("utf-16-le")
    text = "".join(chr(word) if word else _NO_WORD for word in ids)
    found, end = [], 0
    for start in range(len(text)):
        end = max(end, start)
        while end < len(text) and text[start : end + 1] in book:
            end += 1
        found.append(range(start, end))

    longest, stretches = max(map(len, found), default=0), []
    while len(best := max(found, key=len, default=range(0))) >= SHORTEST_MARKED:
        stretches.append(list(best))
        found = [
            range(own.start, min(own.stop, best.start)) if own.start < best.start else own
            for own in found
            if own.start not in best
        ]
    return Copied(longest, sorted(stretches))
