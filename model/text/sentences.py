"""From a user's document to sentences. The control shuffles inside them, so the split is stated."""

import re
from itertools import pairwise

from nltk.tokenize.punkt import PunktLanguageVars, PunktParameters, PunktSentenceTokenizer

from .documents import Document
from .tokens import normalise

LONGEST_MEAN_SENTENCE = 60
FIXED_SENTENCE = 20
LONGEST_SENTENCE = 400
PIECE_CHARACTERS = 50_000

_GUTENBERG_START = re.compile(
    r"\*{3}\s*START OF (THE|THIS)\s+PROJECT\s+GUTENBERG[^*]{0,400}\*{3}"
    r"|\*END\*\s*THE SMALL PRINT.*",
    re.IGNORECASE,
)
_GUTENBERG_END = re.compile(
    r"\*{3}\s*END OF (THE|THIS)\s+PROJECT\s+GUTENBERG|^End of (the )?Project Gutenberg",
    re.IGNORECASE | re.MULTILINE,
)
_ABBREVIATIONS = "mr mrs ms dr st prof capt col gen rev messrs mme mlle jr sr vs e.g i.e z.b hr"


class _AnyLanguage(PunktLanguageVars):  # type: ignore[misc]
    sent_end_chars = (".", "?", "!", "।", "؟", "。")


def split_document(document: Document) -> tuple[list[str], list[str]]:
    """The document's sentences, and notes on how they were found."""
    notes = []
    if not document.encoding.startswith("utf"):
        notes.append(
            f"“{document.name}” was read as {document.encoding.capitalize()}. "
            "If its letters look wrong, save it as UTF-8."
        )
    lines = "\n".join(normalise(document.text).splitlines())
    body = _without_licence(lines)
    if len(body) < len(lines):
        notes.append(f"The Project Gutenberg header and footer of “{document.name}” were left out.")
    sentences, how = _split(body)
    notes.append(f"“{document.name}” was split into sentences {how}.")
    if any(sentence.count(" ") >= LONGEST_SENTENCE for sentence in sentences):
        sentences = [part for whole in sentences for part in _every(LONGEST_SENTENCE, whole)]
        notes.append(f"Sentences of over {LONGEST_SENTENCE} words were cut to that length.")
    return sentences, notes


def _without_licence(text: str) -> str:
    """What lies between Project Gutenberg's markers, for each book in the text."""
    starts = list(_GUTENBERG_START.finditer(text))
    edges = [match.end() for match in starts] or [0]
    books = (text[start:end] for start, end in pairwise([*edges, len(text)]))
    return "\n".join(_GUTENBERG_END.split(book, maxsplit=1)[0] for book in books)


def _split(text: str) -> tuple[list[str], str]:
    lines = [line for written in text.splitlines() if (line := " ".join(written.split()))]
    # Line breaks are ignored where there is punctuation, so wrapping cannot change the corpus.
    running = " ".join(lines)
    fewest = running.count(" ") / LONGEST_MEAN_SENTENCE
    sentences = _at_stops(running)
    if len(sentences) >= fewest:
        return sentences, "at full stops, question marks and exclamation marks"
    if len(lines) >= fewest:
        return lines, "at line ends, because it has few full stops"
    return _every(FIXED_SENTENCE, running), (
        f"every {FIXED_SENTENCE} words, because it has few full stops or line ends"
    )


def _at_stops(text: str) -> list[str]:
    """A piece at a time, because NLTK gives up on any search that lasts five seconds."""
    # Punkt without its trained English data: the same split on every machine, in any language.
    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    punkt = PunktSentenceTokenizer(parameters, lang_vars=_AnyLanguage())
    sentences: list[str] = []
    start = 0
    while start < len(text):
        space = text.find(" ", start + PIECE_CHARACTERS)
        piece = text[start:space] if space > 0 else text[start:]
        spans, done = list(punkt.span_tokenize(piece)), len(piece) + 1
        if space > 0 and len(spans) > 1:
            done = spans.pop()[0]  # the last sentence may go on, so the next piece begins with it
        sentences += (piece[first:last] for first, last in spans)
        start += done
    return sentences


def _every(count: int, text: str) -> list[str]:
    pieces = text.split(" ")
    return [" ".join(pieces[at : at + count]) for at in range(0, len(pieces), count)]
