"""A hyphen at a line's end: inside one word (beau-tiful), or between two (well-known)?"""

from collections import Counter

import regex

from .english import everyday_words

_BROKEN = regex.compile(r"\b(\p{L}[\p{L}\p{M}]*+)[-‐¬] *\n\s*(\p{L}[\p{L}\p{M}]*+)")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*+")
_COMPOUND = regex.compile(r"\b(\p{L}[\p{L}\p{M}]*+)[-‐](?=(\p{L}[\p{L}\p{M}]*+))")


def join_broken_words(text: str) -> tuple[str, int]:
    """The text, and how many of its words were joined."""
    broken = Counter((first.lower(), second.lower()) for first, second in _BROKEN.findall(text))
    if not broken:
        return text, 0
    elsewhere = _BROKEN.sub(" ", text).lower()
    words = Counter(match[0] for match in _WORD.finditer(elsewhere))
    compounds = Counter(match.groups() for match in _COMPOUND.finditer(elsewhere))

    def is_known(word: str) -> bool:
        return word in words or word in everyday_words()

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
    joined = {halves for halves, it in verdicts.items() if (usual if it is None else it)}

    def mend(match: regex.Match[str]) -> str:
        first, second = match.groups()
        return f"{first}{'' if (first.lower(), second.lower()) in joined else '-'}{second}"

    return _BROKEN.sub(mend, text), sum(broken[halves] for halves in joined)
