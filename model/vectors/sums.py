"""Sums of words, such as king − man + woman: how they are read and written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..errors import InputError, NotFoundError
from ..text.tokens import MAX_LETTERS
from ..text.user_input import find_word, row_of
from ..text.word_list import WordList
from .table import VectorTable

MOST_TERMS = 8
_SIGNS = {"+": 1, "＋": 1, "-": -1, "−": -1, "–": -1, "—": -1}
_SIGN = re.compile(f"([{re.escape(''.join(_SIGNS))}])")
_BRACKETED = re.compile(r"^([(\[\s]*)(.*?)([)\]\s]*)$", re.DOTALL)
_PLAIN_MINUS = re.compile(r"[−–—]|\s-|-\s")


@dataclass(frozen=True)
class Term:
    sign: int
    """1 or −1."""
    word: str


def read_sum(text: str, words: WordList) -> list[Term]:
    """Its terms as typed, whether or not the words are known."""
    if len(text) > MOST_TERMS * (MAX_LETTERS + 3):
        raise InputError(f"That is {len(text):,} characters. The limit is {MOST_TERMS} words.")
    # Texts stand at the even places, with a sign between each and the next.
    pieces = _SIGN.split(re.sub(r"=[\s?]*$", "", text))
    keeps_hyphens = _PLAIN_MINUS.search(text) is not None
    terms, at = [], 0 if pieces[0].strip() else 2
    brackets = [1]  # the sign that each open bracket gives to what is inside it
    while at < len(pieces):
        end = _end_of_word(pieces, at, words, keeps_hyphens)
        opened, word, closed = _in_brackets("".join(pieces[at:end]).strip(), words)
        if not word:
            raise InputError(f"Type a word after “{'(' if opened or not at else pieces[at - 1]}”.")
        if words.place(word) is None:
            _check_is_one_word(word)
        terms.append(Term(brackets[-1] * (_SIGNS[pieces[at - 1]] if at else 1), word))
        brackets += [terms[-1].sign] * opened
        if closed >= len(brackets):
            raise InputError("A bracket is closed that was never opened.")
        del brackets[len(brackets) - closed :]
        at = end + 1
    if len(terms) < 2 or all(term.sign < 0 for term in terms):
        raise InputError("Type a word, then + or − and another, as in king − man + woman.")
    if len(terms) > MOST_TERMS:
        raise InputError(f"A sum may have {MOST_TERMS} words, and this one has {len(terms)}.")
    return terms


def _in_brackets(text: str, words: WordList) -> tuple[int, str, int]:
    """How many brackets open before a word, the word, and how many close after it."""
    if words.place(text) is not None:  # a space may have :) as a word
        return 0, text, 0
    before, word, after = _BRACKETED.split(text, 1)[1:4]
    return len("".join(before.split())), word, len("".join(after.split()))


def _check_is_one_word(word: str) -> None:
    if re.search(r"[*×·/÷^()\[\]]|^\d[\d.]* ", word):
        raise InputError(f"A sum can only add and take away whole words, and has “{word[:80]}”.")
    if len(word.split()) > 1:
        raise InputError(f"Put + or − between the words of “{word[:80]}”.")


def _end_of_word(pieces: list[str], at: int, words: WordList, keeps_hyphens: bool) -> int:
    """A sign is part of a word that the space has, such as e-mail or c++."""
    end = at + 1
    if not pieces[at].strip():
        return end
    # Whoever writes “ - ” for minus means a hyphen by “-”, even in an unknown word.
    while keeps_hyphens and re.fullmatch(r"\w-\w", _joint(pieces, end)):
        end += 2
    longer = range(min(at + 9, len(pieces)), end, -2)
    return next(
        (stop for stop in longer if words.place("".join(pieces[at:stop]).strip()) is not None), end
    )


def _joint(pieces: list[str], sign: int) -> str:
    return pieces[sign - 1][-1:] + pieces[sign] + pieces[sign + 1][:1] if sign < len(pieces) else ""


def find_terms(terms: Sequence[Term], words: WordList) -> list[Term]:
    """Spells each word as the space does. For a typo, the error suggests the corrected sum."""
    found = []
    for term in terms:
        try:
            found.append(replace(term, word=words.words[find_word(term.word, words)]))
        except NotFoundError as error:
            mended = (
                written([replace(other, word=near) if other is term else other for other in terms])
                for near in error.suggestions[:3]
            )
            missing = [other.word for other in terms if row_of(other.word, words) is None]
            raise NotFoundError(str(error), list(mended), missing) from error
    return found


def written(terms: Sequence[Term]) -> str:
    text = " ".join(f"{'+' if term.sign > 0 else '−'} {term.word}" for term in terms)
    return text.removeprefix("+ ")


def analogy_terms(a: str, b: str, c: str) -> list[Term]:
    """a is to b as c is to b − a + c."""
    return [Term(1, b), Term(-1, a), Term(1, c)]


def as_analogy(terms: Sequence[Term]) -> tuple[str, str, str] | None:
    """Its a, b and c, if it adds two words and takes one away."""
    added, taken = ([term.word for term in terms if term.sign == sign] for sign in (1, -1))
    return (taken[0], added[0], added[1]) if (len(added), len(taken)) == (2, 1) else None


def steps(terms: Sequence[Term], words: WordList, table: VectorTable) -> Floats:
    """(terms, D): each word's vector at length 1, turned round if it is taken away."""
    signs = np.array([[term.sign] for term in terms], dtype=np.float32)
    signed: Floats = signs * table.unit([words.index[term.word] for term in terms])
    return signed
