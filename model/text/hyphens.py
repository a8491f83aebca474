"""Words that a line's end may have cut in two: beau-tiful and a drop cap, but not well-known."""

from collections import Counter
from collections.abc import Container
from functools import partial

import regex

from .english import everyday_words

_BROKEN = regex.compile(r"\b(\p{L}[\p{L}\p{M}]*+)[-‐¬] *\n\s*(\p{L}[\p{L}\p{M}]*+)")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*+")
_COMPOUND = regex.compile(r"\b(\p{L}[\p{L}\p{M}]*+)[-‐](?=(\p{L}[\p{L}\p{M}]*+))")
# A capital alone on its line, above a line of words.
_DROP_CAP = regex.compile(
    r"^ *+(\W?(\p{Lu}))\s*\n(\p{Ll}[\p{L}\p{M}]*+|\p{Lu}++\b)(?=\S* \S)", regex.MULTILINE
)


def _is_known(word: str, words: Container[str]) -> bool:
    return word in words or word in everyday_words()


def join_drop_caps(text: str) -> tuple[str, int]:
    """The text, and how many were joined. “I” above “went” is a word of its own."""
    if not (found := _DROP_CAP.findall(text)):
        return text, 0
    words = {match[0] for match in _WORD.finditer(_DROP_CAP.sub(" ", text).lower())}

    def is_one_word(letter: str, rest: str) -> bool:
        if _is_known((letter + rest).lower(), words):
            return True
        if rest.upper().startswith(letter):  # as under the headings of an index
            return False
        is_stray_letter = rest.islower() and letter.lower() not in words
        return is_stray_letter or not _is_known(rest.lower(), words)

    joined = _DROP_CAP.sub(
        lambda cap: cap[1] + cap[3] if is_one_word(*cap.group(2, 3)) else cap[0], text
    )
    return joined, sum(is_one_word(letter, rest) for _, letter, rest in found)


def join_broken_words(text: str) -> tuple[str, int]:
    """The text, and how many of its words were joined."""
    broken = Counter((first.lower(), second.lower()) for first, second in _BROKEN.findall(text))
    if not broken:
        return text, 0
    elsewhere = _BROKEN.sub(" ", text).lower()
    words = Counter(match[0] for match in _WORD.finditer(elsewhere))
    compounds = Counter(match.groups() for match in _COMPOUND.finditer(elsewhere))

    is_known = partial(_is_known, words=words)

    def is_one_word(first: str, second: str) -> bool | None:
        if words[first + second] or compounds[first, second]:
            return words[first + second] > compounds[first, second]
        if is_known(first + second):
            return True
        return False if is_known(first) and is_known(second) else None

    verdicts = {halves: is_one_word(*halves) for halves in broken}
    # A typesetter breaks words, and a text editor breaks only at the hyphens that are there.
    votes = Counter(verdicts.values())
    usual = votes[True] >= votes[False]
    joined = {halves for halves, is_one in verdicts.items() if is_one or (is_one is None and usual)}

    def mend(match: regex.Match[str]) -> str:
        first, second = match.groups()
        return f"{first}{'' if (first.lower(), second.lower()) in joined else '-'}{second}"

    return _BROKEN.sub(mend, text), sum(broken[halves] for halves in joined)
