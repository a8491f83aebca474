"""Pieces that several results share: words with their classes, neighbours and predictions."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, largest
from ..text.corpus import UNKNOWN, Corpus
from ..text.labels import WORD_CLASS, LabelSet
from ..vectors.measures import NEIGHBOURS


@dataclass(frozen=True)
class Neighbour:
    word: str
    cosine: float
    label: str | None


@dataclass(frozen=True)
class Prediction:
    word: str
    probability: float
    label: str | None


def label_of(word_id: int, corpus: Corpus, labels: LabelSet | None) -> str | None:
    """The word's class. For word class that may be one of the tags that are not measured."""
    if labels is None:
        return None
    if labels.name == WORD_CLASS and corpus.tags:
        return next(iter(corpus.tags.universal.get(corpus.vocabulary[word_id], ())), None)
    return labels.class_of(word_id)


def nearest_words(
    word_id: int, unit: Floats, corpus: Corpus, labels: LabelSet | None, among: Ints | None = None
) -> list[Neighbour]:
    """The word's nearest by cosine in `unit` (V, D), among all words or the given ones."""
    pool = np.arange(1, len(unit)) if among is None else among
    pool = pool[pool != word_id]
    cosines = unit @ unit[word_id]
    return [
        Neighbour(corpus.vocabulary[other], float(cosines[other]), label_of(other, corpus, labels))
        for other in pool[largest(cosines[pool], NEIGHBOURS)].tolist()
    ]


def likeliest(
    probabilities: Floats, corpus: Corpus, labels: LabelSet | None, count: int = 8
) -> list[Prediction]:
    return [
        Prediction(
            corpus.vocabulary[word], float(probabilities[word]), label_of(word, corpus, labels)
        )
        for word in largest(probabilities, count).tolist()
    ]


def probe_reading(word_id: int, probabilities: Floats, labels: LabelSet) -> dict[str, float] | None:
    """Class to probability. None for a word of no measured class: any answer would be wrong."""
    if labels.class_of(word_id) is None:
        return None
    return dict(zip(labels.classes, probabilities[word_id].tolist(), strict=True))


def spoken(word: str) -> str:
    """A word as a sentence names it."""
    return "a rare word" if word == UNKNOWN else f"“{word}”"
