"""A space: words or whole texts, a vector each, and a control. It knows nothing of training."""

import hashlib
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..errors import NeedsWordsError
from ..text.labels import LabelSet
from ..text.word_list import WordList
from .measures import NEIGHBOURS, Measures, measure
from .remembering import once
from .sentence_set import Sentences
from .table import RunName, VectorTable

MIN_WORDS = NEIGHBOURS + 2
MOST_READ = 30_000
"""The probe reads a class from this many labelled words, and from the measured ones."""


@dataclass(frozen=True, eq=False)
class Scored:
    """One table, measured against one label set."""

    measures: Measures
    probabilities: Floats = field(repr=False)
    """The probe's, held out: (words, classes). A word that it did not read has zeros."""


@dataclass(frozen=True, eq=False)
class Space:
    name: str
    words: list[str] = field(repr=False)
    """The commonest first, where that is known. In a set of sentences, these are its texts."""
    vectors: Floats = field(repr=False)
    _: KW_ONLY
    control: Floats | None = field(default=None, repr=False)
    """The vectors of a shuffled run. Without them, the control is `vectors` dealt at random."""
    twin: Floats | None = field(default=None, repr=False)
    """The vectors from the same training with another seed, which show what luck alone changes."""
    source: str = ""
    """Where the vectors came from, as a phrase."""
    notes: tuple[str, ...] = ()
    label_sets: Mapping[str, LabelSet] = field(default_factory=dict, repr=False)
    """The label sets that came with the vectors."""
    main_labels: str | None = field(default=None, repr=False)
    """The hash of the added label set to prefer, where none came with it."""
    counts: Ints | None = field(default=None, repr=False)
    umap: Mapping[RunName, Floats] | None = field(default=None, repr=False)
    key: str = field(default="", repr=False)
    """Spaces with one key share their added label sets. By default, a hash of the words."""
    first_word: int = field(default=0, repr=False)
    """Rows before this one hold no word, as a run's unknown token does not."""
    hidden: Mapping[str, int] = field(default_factory=dict, repr=False)
    """The rows of censored words, for which `words` has stand-ins."""
    created: str = field(default="", repr=False)
    """When it was stored, if it was."""
    sentences: Sentences | None = field(default=None, repr=False)
    """None for a space of words."""
    known_scores: dict[str, dict[RunName, Scored]] = field(default_factory=dict, repr=False)
    """By the hash of the label set."""

    def __post_init__(self) -> None:
        if not self.key:
            digest = hashlib.sha256("\n".join(self.words).encode())
            object.__setattr__(self, "key", digest.hexdigest()[:16])

    def require_words(self) -> None:
        if self.sentences:
            raise NeedsWordsError(self.name)

    @cached_property
    def word_list(self) -> WordList:
        self.require_words()
        return WordList(self.words, self.first_word, self.counts, self.hidden)

    @property
    def size(self) -> int:
        return len(self.words) - self.first_word

    @property
    def all_notes(self) -> tuple[str, ...]:
        """Its own, and one on the texts that are too long for the model."""
        if not (self.sentences and (count := len(self.sentences.cut_off))):
            return self.notes
        texts = "One text is" if count == 1 else f"{count:,} texts are"
        return (*self.notes, f"{texts} too long for the model, which reads only the start.")

    @property
    def item(self) -> str:
        return "text" if self.sentences else "word"

    @property
    def dimensions(self) -> int:
        return int(self.vectors.shape[1])

    @property
    def is_dealt(self) -> bool:
        return self.control is None

    @property
    def in_control(self) -> str:
        """How a sentence says that a figure is the control's."""
        if self.is_dealt:
            return "with the embeddings handed out at random"
        if self.sentences:
            return "with their words shuffled"
        return "in the model trained on shuffled sentences"

    def run_name(self, run: RunName) -> str:
        if self.sentences and run == "real":
            return "sentences as written"
        if not self.is_dealt:
            return "words shuffled" if self.sentences else f"trained on {run} sentences"
        return "real embeddings" if run == "real" else "handed out at random"

    @cached_property
    def runs(self) -> dict[RunName, VectorTable]:
        real = VectorTable.of(self.vectors)
        control = real.dealt_at_random() if self.control is None else VectorTable.of(self.control)
        return {"real": real, "shuffled": control}

    def scores(self, labels: LabelSet) -> dict[RunName, Scored]:
        self.require_words()
        return once(
            self.known_scores,
            labels.hash,
            lambda: {run: _score(table, labels) for run, table in self.runs.items()},
        )


def read_by_probe(labels: LabelSet) -> Ints:
    return np.union1d(np.flatnonzero(labels.labels >= 0)[:MOST_READ], labels.measured)


def _score(table: VectorTable, labels: LabelSet) -> Scored:
    labels.check_rows(len(table.stored))
    read = read_by_probe(labels)
    theirs = replace(
        labels, labels=labels.labels[read], measured=read.searchsorted(labels.measured)
    )
    probabilities = np.zeros((len(labels.labels), len(labels.classes)), dtype=np.float32)
    measures, probabilities[read] = measure(table.rows(read), theirs)
    return Scored(measures, probabilities)
