"""Label sets: word-to-class tables, and the ones that a corpus's tags give."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from .corpus import MAX_VOCABULARY, Corpus
from .word_list import WordList

WORD_CLASS = "word-class"
MIN_MEASURED_COUNT = 25
MIN_CLASS_SIZE = 5
"""The probe is tested on five folds, and each fold needs a word of every class."""
SAMPLE_MEASURED = 5000
"""Measuring compares every word with every other, so a very large label set is sampled."""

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

# Each label set's title, and the class of each tag. Word class has universal tags, the rest Penn's.
_FROM_TAGS = {
    WORD_CLASS: ("word class", {tag: tag for tag in WORD_CLASSES}),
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
BUILT_IN = tuple(_FROM_TAGS)
_PLAIN_TITLES = {"word class": "type of word", "number": "singular or plural"}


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
    other_tags: Mapping[int, str] = field(default_factory=dict, repr=False)
    """The tag of each word that is in none of the classes, such as “the”, by its row."""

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
        # Stored hashes were made with two bytes a row, so those stay wherever they are enough.
        row = "<u2" if len(self.labels) <= 2**16 else "<u4"
        content = self.labels.astype("<i2").tobytes() + self.measured.astype(row).tobytes()
        return hashlib.sha256(content).hexdigest()[:16]

    def check_rows(self, rows: int) -> None:
        if rows != len(self.labels):
            raise InputError(
                f"The label set “{self.name}” is for {len(self.labels):,} words, and here there "
                f"are {rows:,}. Take it from the same experiment or space."
            )

    def class_of(self, word_id: int) -> str | None:
        return self.classes[self.labels[word_id]] if self.labels[word_id] >= 0 else None

    def label_of(self, word_id: int) -> str | None:
        """Its class, or else its tag."""
        return self.class_of(word_id) or self.other_tags.get(word_id)

    def from_row(self, first: int) -> "LabelSet":
        """For the same words without the first rows, which have no class."""
        tags = {row - first: tag for row, tag in self.other_tags.items()}
        labels, measured = self.labels[first:], self.measured - first
        return replace(self, labels=labels, measured=measured, other_tags=tags)


def label_set(
    words: WordList,
    name: str,
    title: str,
    source: str,
    table: Mapping[str, str],
    classes: Sequence[str],
    min_count: int = 0,
    notes: Sequence[str] = (),
) -> LabelSet:
    place = {label: number for number, label in enumerate(classes)}
    labels = np.array([place.get(table.get(word, ""), -1) for word in words.words])
    is_frequent = True if words.counts is None else words.counts >= min_count
    measured: Ints = np.flatnonzero((labels >= 0) & is_frequent)
    if (labelled := len(measured)) > MAX_VOCABULARY:
        measured = _commonest_of_each_class(measured, labels)
        notes = [
            *notes,
            f"{labelled:,} words have a label. The measures use {len(measured):,} of them, "
            "taking the commonest of each group in proportion to its size.",
        ]
    return LabelSet(name, title, source, tuple(classes), labels, measured, tuple(notes))


def with_other_tags(labels: LabelSet, words: WordList, tags: Mapping[str, str]) -> LabelSet:
    """A word whose tag is none of the classes keeps it, though it is not measured."""
    tagged = ((row, tags.get(word)) for word, row in words.index.items())
    others = {row: tag for row, tag in tagged if tag and tag not in labels.classes}
    return replace(labels, other_tags=others)


def _commonest_of_each_class(rows: Ints, labels: Ints) -> Ints:
    members = (rows[labels[rows] == label] for label in np.unique(labels[rows]))
    kept = [ids[: max(len(ids) * SAMPLE_MEASURED // len(rows), MIN_CLASS_SIZE)] for ids in members]
    return np.sort(np.concatenate(kept))


@lru_cache(5)
def tagged_label_sets(corpus: Corpus) -> dict[str, LabelSet]:
    """Word class first. A set is left out where the text is too short to measure it."""
    if corpus.tags is None:
        return {}
    word_class = {word: next(iter(tags)) for word, tags in corpus.tags.universal.items()}
    penn = {word: next(iter(tags)) for word, tags in corpus.tags.penn.items()}
    frequent = [corpus.vocabulary[i] for i in np.flatnonzero(corpus.counts >= MIN_MEASURED_COUNT)]
    found, source = {}, corpus.tags.source
    for name, (title, class_of) in _FROM_TAGS.items():
        tags = word_class if name == WORD_CLASS else penn
        table = {word: class_of.get(tag, "") for word, tag in tags.items()}
        classes = dict.fromkeys(class_of.values())
        sizes = Counter(table.get(word) for word in frequent)
        large = [label for label in classes if sizes[label] >= MIN_CLASS_SIZE]
        notes = [
            f"The group “{class_name(label)}” is left out, because fewer than {MIN_CLASS_SIZE} of "
            f"its words occur {MIN_MEASURED_COUNT} times or more."
            for label in classes
            if label not in large
        ]
        if len(large) >= 2:
            found[name] = label_set(
                corpus.word_list, name, title, source, table, large, MIN_MEASURED_COUNT, notes
            )
    if WORD_CLASS not in found:
        return {}
    return found | {WORD_CLASS: with_other_tags(found[WORD_CLASS], corpus.word_list, word_class)}


def class_name(label: str) -> str:
    """A class as it is said in a sentence."""
    return TAG_NAMES.get(label, label)


def plain_title(title: str) -> str:
    """A label set's title, for a reader who knows no grammar."""
    return _PLAIN_TITLES.get(title, title)
