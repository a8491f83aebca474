"""From a user's document to sentences. The control shuffles inside them, so the split is stated."""

from itertools import islice, pairwise

import regex
from nltk.tokenize.punkt import PunktLanguageVars, PunktParameters, PunktSentenceTokenizer

from .documents import Document
from .tidying import tidy
from .tokens import word_starts

LONGEST_MEAN_SENTENCE = 60
FIXED_SENTENCE = 20
LONGEST_SENTENCE = 400
PIECE_CHARACTERS = 50_000

_ABBREVIATIONS = "mr mrs ms dr st prof capt col gen rev messrs mme mlle jr sr vs e.g i.e z.b hr"
_STOP = regex.compile(r"\p{Sentence_Terminal}")
# Punkt finds a stop only before a space. Other scripts' stops never stand inside a word.
_STOP_BEFORE_A_LETTER = regex.compile(r"((?![.?!])\p{Sentence_Terminal})(?=\p{L})")
_LONG_RUN = regex.compile(r"(?<!\S)\S{200,}")
_PIECE_OF_A_RUN = regex.compile(r"\w*+\W{0,20}")


def split_document(document: Document) -> tuple[list[str], list[str]]:
    """The document's sentences, and notes on how they were found."""
    text, notes = tidy(document)
    sentences, how = _split(_spaced(text))
    notes.append(f"“{document.name}” was split into sentences {how}.")
    cut = [part for whole in sentences for part in _every(LONGEST_SENTENCE, whole)]
    if len(cut) > len(sentences):
        notes.append(f"Sentences of over {LONGEST_SENTENCE} words were cut to that length.")
    return cut, notes


def _spaced(text: str) -> str:
    """With a space wherever a sentence may need to end, even in a,b,c,… for megabytes."""
    spaced: str = _LONG_RUN.sub(
        lambda run: " ".join(_PIECE_OF_A_RUN.findall(run[0])),
        _STOP_BEFORE_A_LETTER.sub(r"\1 ", text),
    )
    return spaced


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

    class Punctuation(PunktLanguageVars):  # type: ignore[misc]
        sent_end_chars = (".", "?", "!", *sorted(set(_STOP.findall(text)) - set(".?!")))

    punkt = PunktSentenceTokenizer(parameters, lang_vars=Punctuation())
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
    if len(text) < 2 * count:  # too short to hold more, which saves counting most sentences
        return [text]
    cuts = islice(word_starts(text), count, None, count)
    return [text[start:end].strip() for start, end in pairwise([0, *cuts, len(text)])]
