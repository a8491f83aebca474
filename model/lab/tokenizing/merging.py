"""How GPT-2 makes a word's tokens from its bytes, one merge at a time.

This is byte-pair encoding (Sennrich, Haddow and Birch, 2016). Of the neighbouring pieces that have
a rule, the pair with the earliest rule is joined, until no rule fits. The `tokenizers` library
does the same, but does not show its steps.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise

import regex

from ...errors import InputError, blaming
from .cutting import check_text
from .shipped_tokenizer import END_OF_TEXT, gpt2_merges, gpt2_tokenizer

BYTE_LIMIT = 48
_WORD = regex.compile(r"\s*\S+|\s+")
_DRAWN = str.maketrans(" \n\t", "␣↵⇥")


@dataclass(frozen=True)
class Tile:
    id: int
    text: str
    """With white space drawn in. A byte that is no visible character is written as in "E7"."""
    bytes: int
    is_text: bool
    """Whether it has only whole, visible characters."""


@dataclass(frozen=True)
class Merge:
    rank: int
    """The rule's place in the order in which the rules were learnt, from 1."""
    place: int
    """Of the joined tile, among `tiles`."""
    tiles: list[Tile]
    """The whole word after this merge."""


@dataclass(frozen=True)
class Merging:
    text: str
    parts: list[str]
    """GPT-2 first separates letters, digits and punctuation, and never joins across these parts."""
    start: list[Tile]
    """One for each byte, except that a special token is whole from the start."""
    merges: list[Merge]
    tokens: list[Tile]
    rules: int
    """How many merge rules GPT-2 has."""


@dataclass(frozen=True)
class Word:
    text: str
    """With the white space before it."""
    tokens: range
    """The places of its tokens among those of the whole text."""

    @property
    def fits(self) -> bool:
        return len(self.text.encode()) <= BYTE_LIMIT


def words_in(text: str) -> list[Word]:
    """No token reaches from one of these into the next, so each can be merged by itself."""
    words, start = [], 0
    for word in _WORD.findall(text):
        end = start + len(gpt2_tokenizer().encode(word).ids)
        words.append(Word(word, range(start, end)))
        start = end
    return words


@blaming("text")
def merge_steps(text: str) -> Merging:
    """GPT-2's merges on a word, from its bytes to its tokens. It needs no model."""
    check_text(text)
    if (size := len(text.encode())) > BYTE_LIMIT:
        raise InputError(
            f"This word has {size:,} bytes, and we can show the steps only for words of up to "
            f"{BYTE_LIMIT}."
        )
    parts, ranks = _parts(text), _ranks()
    start, merges = _tiles(parts, text), []
    while pairs := [
        (ranks[pair], number, place)
        for number, part in enumerate(parts)
        for place, pair in enumerate(pairwise(part))
        if pair in ranks
    ]:
        rank, number, place = min(pairs)
        part = parts[number]
        part[place : place + 2] = [part[place] + part[place + 1]]
        merges.append(Merge(rank, sum(map(len, parts[:number])) + place, _tiles(parts, text)))
    separated = list(map(_shown, _bytes_of(map("".join, parts), text)))
    return Merging(text, separated, start, merges, _tiles(parts, text), len(ranks))


@cache
def _ranks() -> dict[tuple[str, str], int]:
    return {pair: rank for rank, pair in enumerate(gpt2_merges(), start=1)}


@cache
def _ids() -> dict[str, int]:
    return gpt2_tokenizer().get_vocab()


def _parts(text: str) -> list[list[str]]:
    """Each part's bytes, as the tokenizer spells them, with one letter for each."""
    split, parts = gpt2_tokenizer().pre_tokenizer.pre_tokenize_str, []
    for stretch in regex.split(f"({regex.escape(END_OF_TEXT)})", text):
        is_special = stretch == END_OF_TEXT
        parts += [[stretch]] if is_special else [list(part) for part, _ in split(stretch)]
    return parts


def _tiles(parts: list[list[str]], text: str) -> list[Tile]:
    pieces = [piece for part in parts for piece in part]
    return [
        Tile(_ids()[piece], _shown(own), len(own), _is_text(own))
        for piece, own in zip(pieces, _bytes_of(pieces, text), strict=True)
    ]


def _bytes_of(pieces: Iterable[str], text: str) -> list[bytes]:
    edges, whole = accumulate(map(len, pieces), initial=0), text.encode()
    return [whole[start:end] for start, end in pairwise(edges)]


def _characters(piece: bytes) -> str:
    """A byte that is only part of a character becomes an unprintable character of its own."""
    return piece.decode(errors="surrogateescape").translate(_DRAWN)


def _is_text(piece: bytes) -> bool:
    return _characters(piece).isprintable()


def _shown(piece: bytes) -> str:
    shown = (
        one if one.isprintable() else f" {one.encode(errors='surrogateescape').hex(' ').upper()} "
        for one in _characters(piece)
    )
    return " ".join("".join(shown).split())
