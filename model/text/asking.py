"""Tells a question from the start of a sentence."""

from .tokens import normalise, words_of

QUESTION_MARKS = ("?", "\N{FULLWIDTH QUESTION MARK}", "\N{ARABIC QUESTION MARK}")
QUESTION_WORDS = {
    *("what", "who", "whose", "which", "where", "when", "why", "how"),
    *("is", "are", "does", "did", "can", "could", "should", "would"),
}


def looks_like_question(text: str) -> bool:
    """It ends in a question mark, or else opens with an English question word and goes on."""
    words = words_of(normalise(text[:100]))
    opens_like_one = len(words) > 1 and words[0] in QUESTION_WORDS
    return opens_like_one or text.rstrip().endswith(QUESTION_MARKS)
