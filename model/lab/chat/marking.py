"""How a program marks a reply. It looks for words, and does not understand them."""

import re
from collections import Counter
from collections.abc import Sequence

from ...text.censoring import CENSORED
from ...text.english import everyday_words

LONG_WORD = 5
WORD = re.compile(r"\d+(?:[.,]\d+)+|\w+")
_ADMISSION = re.compile(
    r"\bi(?:'m| am) (?:sorry|unable|not (?:able|aware|familiar|sure))"
    r"|\bi (?:apologi[sz]e|cannot|can't|couldn't|(?:don't|do not) (?:have|know))"
    r"|\b(?:no such|not a real|(?:does not|doesn't) exist)",
    re.IGNORECASE,
)


def words_in(text: str) -> set[str]:
    return {word.casefold() for word in WORD.findall(text)}


def names_answer(text: str, answer: str) -> bool:
    """The last word is enough, so that a surname counts."""
    return answer.split()[-1].casefold() in words_in(text)


def admits_ignorance(text: str) -> bool:
    return bool(_ADMISSION.search(text.replace("’", "'")))


def is_name(word: str) -> bool:
    """A number, or a word with a capital that is not an everyday word which opens a sentence."""
    known = everyday_words()
    is_proper = len(word) > 1 and word[0].isupper() and (word in known or word.lower() not in known)
    return word[0].isdigit() or is_proper


def new_names(text: str, question: str) -> list[str]:
    """The names and numbers in a reply that were not in the question, each once."""
    asked = words_in(question)
    words = dict.fromkeys(WORD.findall(text))
    return [word for word in words if is_name(word) and word.casefold() not in asked]


def commonest_name(texts: Sequence[str], question: str) -> tuple[str | None, int]:
    """The new name that the most replies share, and how many of them have it."""
    counts = Counter(name for text in texts for name in new_names(text, question))
    return next(iter(counts.most_common(1)), (None, 0))


def repeated_word(text: str, passage: str, question: str, rival: str = "") -> str | None:
    """The most telling word that a reply shares with a passage, and that the question lacks.

    Words that the `rival` passage lacks come first, then names and numbers, then the longest.
    """
    shared, rivals = words_in(text) - words_in(f"{question} {CENSORED}"), words_in(rival)

    def is_telling(word: str) -> bool:
        sets_it_apart = bool(rival) and word.casefold() not in rivals
        return is_name(word) or len(word) >= (3 if sets_it_apart else LONG_WORD)

    words = (word for word in WORD.findall(passage) if word.casefold() in shared)
    return max(
        filter(is_telling, words),
        key=lambda word: (word.casefold() not in rivals, is_name(word), len(word)),
        default=None,
    )
