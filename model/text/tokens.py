"""What counts as a word. Corpora, typed sentences and label files all split text here."""

import unicodedata
from collections.abc import Iterator
from typing import Literal

import regex

from ..errors import InputError

MAX_LETTERS = 100
MAX_ACCENTS = 30
"""On one letter. Unicode's stream-safe form has this bound, which no language comes near."""

# The same split as NLTK's Gutenberg reader, so "don't" gives don, ', t.
_TOKEN = regex.compile(r"\w+|[^\w\s]+")
# Marks count as letters, or the vowel signs of Indic scripts would break every word.
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}\u200c\u200d]*")
# The half-width sound marks of Japanese become accents when they are normalised.
_STACKED = regex.compile(rf"([\p{{M}}ﾞﾟ]{{{MAX_ACCENTS}}})[\p{{M}}ﾞﾟ]+")
# Normalising would make these into plain digits, and so part of the word before them.
RAISED_DIGITS = regex.compile("[⁰¹²³⁴-⁹]+")

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ´`", "'")
    | dict.fromkeys("“”„‟", '"')
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff\ufe0f", "")  # invisible: soft hyphens and the like
    | dict.fromkeys("™℠", "")  # they would become letters of the word before them
    | {"_": " ", "፡": " "}  # _italics_, and the Ethiopic space
)


def normalise(text: str) -> str:
    """One spelling for text that looks the same."""
    plain = text.translate(_PLAIN)
    return plain if plain.isascii() else composed(RAISED_DIGITS.sub(r" \g<0> ", plain), "NFKC")


def composed(text: str, form: Literal["NFC", "NFKC"] = "NFC") -> str:
    """Sorting a stack of accents takes the square of its height, so a tall one is cut first."""
    return unicodedata.normalize(form, _STACKED.sub(r"\1", text))


def check_accents(text: str, what: str) -> None:
    if not text.isascii() and _STACKED.search(text):
        raise InputError(
            f"{what} has a letter with more than {MAX_ACCENTS} accents stacked on it, "
            "which no language needs. Take it out."
        )


def lower_case(word: str) -> str:
    """Python turns the Turkish İ into i with a second dot above it."""
    return word.lower().replace("i\u0307", "i")


def tokenise(text: str) -> list[str]:
    """Words, numbers and punctuation, as written."""
    tokens: list[str] = _TOKEN.findall(text)
    return tokens


def is_word(token: str) -> bool:
    return token.isalpha() or _WORD.fullmatch(token) is not None


def words_of(text: str) -> list[str]:
    """The words that a model sees: letters only, in lower case."""
    return [lower_case(token) for token in tokenise(text) if is_word(token)]


def word_starts(text: str) -> Iterator[int]:
    return (match.start() for match in _TOKEN.finditer(text) if is_word(match[0]))


def places_of(word: str, text: str) -> list[tuple[int, int]]:
    """Where in the text the word stands, as (start, end) pairs."""
    sought = lower_case(word)
    return [match.span() for match in _TOKEN.finditer(text) if lower_case(match[0]) == sought]
