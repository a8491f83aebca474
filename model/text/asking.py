"""Tells a question from the start of a sentence."""

from .tokens import normalise, words_of

QUESTION_MARKS = ("?", "\N{FULLWIDTH QUESTION MARK}", "\N{ARABIC QUESTION MARK}")
AUXILIARIES = {"is", "are", "was", "were", "does", "did", "can", "could", "should", "would"}
QUESTION_WORDS = {"what", "who", "whose", "which", "why", "how"}
ALSO_CONJUNCTIONS = {"when", "where"}
"""“When she came home” is no question, so an auxiliary verb must follow these."""


def looks_like_question(text: str) -> bool:
    """It ends in a question mark, or else opens as an English question does and goes on."""
    first, second, *_ = [*words_of(normalise(text[:100])), "", ""]
    if first in ALSO_CONJUNCTIONS:
        opens_like_one = second in AUXILIARIES | {"do", "will"}
    else:
        opens_like_one = bool(second) and first in QUESTION_WORDS | AUXILIARIES
    return opens_like_one or text.rstrip().endswith(QUESTION_MARKS)
