"""A reader marks the passages that are not prose. They are left out here, and counted."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

EXAMPLES, EXAMPLE_CHARACTERS = 3, 80


class Passage(NamedTuple):
    text: str
    """With its own spaces and line ends, since passages are joined as they are."""
    what: str = ""
    """Blank for prose. Otherwise it completes “Left out 12 words of …”, as “page numbers” does."""


@dataclass(frozen=True)
class LeftOut:
    file: str
    what: str
    words: int
    examples: list[str]
    is_kept: bool
    """Whether a person has asked to keep it after all."""

    @property
    def note(self) -> str:
        """It is stored, and may be shared where the text is not, so it quotes nothing."""
        done = "Kept" if self.is_kept else "Left out"
        return f"{done} {many(self.words, 'word')} of {self.what} in “{self.file}”."


def marking(text: str, spans: Iterable[tuple[tuple[int, int], str]]) -> Iterator[Passage]:
    """The text as passages. `spans` says where each one that is not prose lies, and what it is."""
    done = 0
    for (start, end), what in spans:
        yield Passage(text[done:start])
        yield Passage(text[start:end], what)
        done = end
    yield Passage(text[done:])


def sift(passages: Iterable[Passage], file: str, keep_all: bool) -> tuple[str, list[LeftOut]]:
    """The prose, and an account of the rest."""
    text: list[str] = []
    marked: defaultdict[str, list[str]] = defaultdict(list)
    for passage, what in passages:
        if not what:
            text.append(passage)
        elif passage.strip():
            marked[what].append(" ".join(passage.split()))
            if keep_all:
                text.append(f" {passage} ")  # or a footnote mark would join the word before it
    return "".join(text), [
        LeftOut(file, what, sum(part.count(" ") + 1 for part in parts), _examples(parts), keep_all)
        for what, parts in marked.items()
    ]


def _examples(parts: list[str]) -> list[str]:
    """The longest, because those are the likeliest to be prose after all."""
    longest = sorted(dict.fromkeys(parts), key=len, reverse=True)[:EXAMPLES]
    return [shortened(part, EXAMPLE_CHARACTERS) for part in longest]


def shortened(line: str, characters: int) -> str:
    return line if len(line) <= characters else f"{line[:characters].rsplit(' ', 1)[0]} …"


def many(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
