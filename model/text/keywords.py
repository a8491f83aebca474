"""A text as a bag of words, which is what the controls for a sentence encoder see of it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex

from ..arrays import Floats
from .tokens import lower_case, normalise

# Each Chinese or Japanese character counts as a word, since they have no spaces. So does an emoji.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]"
_KEYWORD = regex.compile(rf"[{_UNSPACED}\p{{So}}]|{_LETTER}+(?:['’]{_LETTER}+)*", regex.V1)
_MOVED = regex.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")


@dataclass(frozen=True)
class Piece:
    """A stretch of a text, as a page shows it."""

    text: str
    is_shared: bool = False
    is_unread: bool = False
    """Whether it lies past the most that the model reads."""


def keywords_of(text: str) -> list[str]:
    found: list[str] = _KEYWORD.findall(lower_case(normalise(text)))
    return found


def shared_words(text: str, other: str) -> list[str]:
    theirs = set(keywords_of(other))
    return [word for word in dict.fromkeys(keywords_of(text)) if word in theirs]


def share_of_words(text: str, other: str) -> float:
    """Of the different words in either text, the share that is in both (the Jaccard index)."""
    ours, theirs = set(keywords_of(text)), set(keywords_of(other))
    return len(ours & theirs) / max(len(ours | theirs), 1)


def marked(text: str, shared: Sequence[str] = (), read: int | None = None) -> list[Piece]:
    """The text in pieces, with these words marked, and whatever follows `read` characters."""
    read, done, pieces = len(text) if read is None else read, 0, []
    found = [word for word in _KEYWORD.finditer(text) if {*keywords_of(word[0])} & {*shared}]
    for edge in sorted({read, len(text), *(edge for word in found for edge in word.span())} - {0}):
        is_shared = any(word.start() <= done < word.end() for word in found)
        pieces.append(Piece(text[done:edge], is_shared, done >= read))
        done = edge
    return pieces


def spaced_words(text: str) -> list[str]:
    """The words as written, each with its punctuation."""
    words: list[str] = _MOVED.findall(text)
    return words


def shuffled(text: str) -> str:
    """The same words in another order, which depends only on the text."""
    words, dice = spaced_words(text), random.Random(text)
    mixed = list(words)
    while mixed == words and len(set(words)) > 1:
        mixed.sort(key=lambda _: dice.random())  # Python promises to keep only random() the same
    return " ".join(mixed)


class KeywordIndex:
    """Search by keyword, with TF-IDF: a shared word counts for more if few texts have it."""

    def __init__(self, texts: Sequence[str]) -> None:
        # Imported late: it takes a second, and most pages are served without it.
        from sklearn.feature_extraction.text import TfidfVectorizer

        # A text with no words gets one that no question has, or the library could refuse the set.
        self._vectorizer = TfidfVectorizer(
            analyzer=lambda text: keywords_of(text) or [" "], dtype=np.float32
        )
        self.weights: Any = self._vectorizer.fit_transform(texts).tocsc()
        """A sparse table of (texts, words), whose rows have length 1."""
        self.words: list[str] = self._vectorizer.get_feature_names_out().tolist()
        self._rarity: Floats = self._vectorizer.idf_

    def scores(self, question: str) -> Floats:
        """The cosine of each text with the question. It is 0 if they share no word."""
        known = self._vectorizer.vocabulary_
        asked = [known[word] for word in keywords_of(question) if word in known]
        columns, counts = np.unique(np.array(asked, int), return_counts=True)
        weights = counts * self._rarity[columns]
        found: Floats = self.weights[:, columns] @ (weights / (np.linalg.norm(weights) or 1))
        return found
