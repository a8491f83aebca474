"""Label sets: word-to-class tables, and the ones that a corpus's tags give."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from .corpus import Corpus

WORD_CLASS = "word-class"
MIN_MEASURED_COUNT = 25
MIN_CLASS_SIZE = 5
"""The probe is tested on five folds, and each fold needs a word of every class."""

TAG_NAMES = {
    "NOUN": "noun",
    "VERB": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
    "PRON": "pronoun",
    "DET": "determiner",
    "ADP": "preposition",
    "CONJ": "conjunction",
    "PRT": "particle",
    "NUM": "number",
    "X": "other",
    ".": "punctuation",
}
WORD_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")

# For each label set that comes from the Penn tags: its title, and the class of each tag.
_FROM_PENN = {
    "number": ("number", {"NN": "singular", "NNS": "plural"}),
    "verb-form": (
        "verb form",
        {
            "VB": "base",
            "VBD": "past",
            "VBN": "past participle",
            "VBG": "-ing",
            "VBZ": "-s",
            "VBP": "present",
        },
    ),
    "proper-noun": (
        "proper or common noun",
        {"NN": "common", "NNS": "common", "NNP": "proper", "NNPS": "proper"},
    ),
}
BUILT_IN = (WORD_CLASS, *_FROM_PENN)


@dataclass(frozen=True, eq=False)
class LabelSet:
    name: str
    title: str
    source: str
    classes: tuple[str, ...]
    labels: Ints = field(repr=False)
    """For each word of the vocabulary, its place in `classes`, or -1."""
    measured: Ints = field(repr=False)
    """The words that the measures are taken on."""
    notes: tuple[str, ...] = ()

    @cached_property
    def truth(self) -> Ints:
        """The class of each measured word."""
        return self.labels[self.measured]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.truth, minlength=len(self.classes))

    @cached_property
    def shares(self) -> Floats:
        return self.sizes / len(self.truth)

    @cached_property
    def hash(self) -> str:
        """Identifies the content, so that stored scores are never shown for other labels."""
        content = self.labels.astype("<i2").tobytes() + self.measured.astype("<u2").tobytes()
        return hashlib.sha256(content).hexdigest()[:16]

    def class_of(self, word_id: int) -> str | None:
        return self.classes[self.labels[word_id]] if self.labels[word_id] >= 0 else None


def label_set(
    corpus: Corpus,
    name: str,
    title: str,
    source: str,
    table: Mapping[str, str],
    classes: Sequence[str],
    min_count: int = 0,
    notes: Sequence[str] = (),
) -> LabelSet:
    place = {label: number for number, label in enumerate(classes)}
    labels = np.array([place.get(table.get(word, ""), -1) for word in corpus.vocabulary])
    measured = np.flatnonzero((labels >= 0) & (corpus.counts >= min_count))
    return LabelSet(name, title, source, tuple(classes), labels, measured, tuple(notes))


def tagged_label_sets(corpus: Corpus) -> dict[str, LabelSet]:
    """Word class first. A set is left out where the text is too short to measure it."""
    if corpus.tags is None:
        return {}
    word_class = {word: next(iter(tags)) for word, tags in corpus.tags.universal.items()}
    tables: dict[str, tuple[str, dict[str, str], tuple[str, ...]]] = {
        WORD_CLASS: ("word class", word_class, WORD_CLASSES)
    }
    for name, (title, class_of) in _FROM_PENN.items():
        table = {
            word: class_of.get(next(iter(tags)), "") for word, tags in corpus.tags.penn.items()
        }
        tables[name] = (title, table, tuple(dict.fromkeys(class_of.values())))

    frequent = [corpus.vocabulary[i] for i in np.flatnonzero(corpus.counts >= MIN_MEASURED_COUNT)]
    found = {}
    for name, (title, table, classes) in tables.items():
        sizes = Counter(table.get(word) for word in frequent)
        large = [label for label in classes if sizes[label] >= MIN_CLASS_SIZE]
        notes = [
            f"The class “{class_name(label)}” is left out: under {MIN_CLASS_SIZE} of its words "
            f"occur {MIN_MEASURED_COUNT} times or more."
            for label in classes
            if label not in large
        ]
        if len(large) >= 2:
            found[name] = label_set(
                corpus, name, title, corpus.tags.source, table, large, MIN_MEASURED_COUNT, notes
            )
    return found if WORD_CLASS in found else {}


def class_name(label: str) -> str:
    """A class as it is said in a sentence."""
    return TAG_NAMES.get(label, label)
