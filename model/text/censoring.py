"""Which words are too offensive to show, and what stands in their place. This is the only list."""

import fnmatch
import re
import zlib
from collections.abc import Sequence
from itertools import accumulate, count, groupby, pairwise
from pathlib import Path

CENSORED = "[censored]"
STAND_IN = CENSORED.removesuffix("]")
"""How every stand-in begins, numbered or not."""

TextSpan = tuple[int, int]

_WORD = re.compile(r"[^\W\d_]+")
_DISGUISE = re.compile(r"(?<=[a-z])[*1!](?=[a-z])", re.IGNORECASE)
"""In place of a vowel."""

_LINES = Path(__file__).with_name("offensive_words.txt").read_text("utf-8").splitlines()
_ENTRIES = {line for line in _LINES if not line.startswith("#")}
_SINGLE_WORDS = {entry for entry in _ENTRIES if entry.isalpha() and entry.islower()}
_PAIRS = {entry for entry in _ENTRIES if " " in entry}
_PATTERNS = re.compile("|".join(fnmatch.translate(entry) for entry in _ENTRIES if "*" in entry))
_ALLOWED_NAMES = {entry for entry in _ENTRIES if entry.istitle()}


def offensive_spans(text: str) -> list[TextSpan]:
    """Only whole words count, so “class” and “Scunthorpe” are safe."""
    if not _DISGUISE.search(text):
        return _plain_spans(text)
    readings = (_DISGUISE.sub(vowel, text) for vowel in "iu")
    return sorted({span for reading in (text, *readings) for span in _plain_spans(reading)})


def _plain_spans(text: str) -> list[TextSpan]:
    spans, before = list[TextSpan](), None
    for match in _WORD.finditer(text):
        word = match[0].lower()
        singular = _singular(word)
        is_listed = word in _SINGLE_WORDS or singular in _SINGLE_WORDS
        if (is_listed or _PATTERNS.match(singular)) and match[0] not in _ALLOWED_NAMES:
            spans.append(match.span())
        elif before and _is_listed_pair(text[before.start() : match.end()]):
            spans.append((before.start(), match.end()))
        before = match
    return spans


def _is_listed_pair(two_words: str) -> bool:
    pair = re.sub("[-_]", " ", two_words.lower())
    return pair in _PAIRS or _singular(pair) in _PAIRS


def _singular(word: str) -> str:
    if word.endswith("sses"):
        return word.removesuffix("es")
    return word if word.endswith("ss") else word.removesuffix("s")


def censor_pieces(pieces: Sequence[str]) -> list[str]:
    """The pieces of one text, each with a stand-in for its part of any offensive word or phrase."""
    text = "".join(pieces)
    hidden = {at for start, end in offensive_spans(text) for at in range(start, end)}
    if not hidden:
        return list(pieces)
    shown = []
    for start, end in pairwise(accumulate(map(len, pieces), initial=0)):
        runs = groupby(range(start, end), lambda at: at in hidden and not text[at].isspace())
        parts = (
            CENSORED if is_hidden else "".join(text[at] for at in run) for is_hidden, run in runs
        )
        shown.append("".join(parts))
    return shown


def censor_words(words: Sequence[str]) -> tuple[list[str], dict[str, int]]:
    """A vocabulary with a stand-in for each offensive word, and the row of each that it hides.

    A stand-in has a number, so that it is a word of its own and can be linked to or picked. The
    number comes from the word, so that two vocabularies give one word the same stand-in.
    """
    shown, taken = list(words), set(words)
    hidden = {word: row for row, word in enumerate(words) if offensive_spans(word)}
    for word, row in hidden.items():
        numbers = count(zlib.crc32(word.encode()) % 1000)
        shown[row] = next(name for n in numbers if (name := f"{STAND_IN}#{n}]") not in taken)
        taken.add(shown[row])
    return shown, hidden
