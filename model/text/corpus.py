"""A prepared text: words in sentences, their counts and their tags."""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints
from .tokens import places_of, words_of
from .word_list import WordList

UNKNOWN = "<unknown>"
"""Word 0 of every vocabulary. It stands for all the words too rare to have their own vector."""
MIN_COUNT = 8
MAX_VOCABULARY = 8000

TagCounts = dict[str, dict[str, int]]
"""For each word, how often it was given each tag, the most frequent tag first."""


@dataclass(frozen=True)
class Tags:
    source: str
    """Where the tags came from, as a phrase."""
    universal: TagCounts
    penn: TagCounts


@dataclass(frozen=True, eq=False)
class Corpus:
    title: str
    sentences: list[str] = field(repr=False)
    """As written, with their case and punctuation. A copy that must not be quoted has none."""
    vocabulary: list[str] = field(repr=False)
    """The unknown token, then the words from most to least frequent."""
    ids: Ints = field(repr=False)
    """The running text, as places in the vocabulary."""
    starts: Ints = field(repr=False)
    """Sentence i is `ids[starts[i]:starts[i + 1]]`."""
    tags: Tags | None = field(default=None, repr=False)
    notes: tuple[str, ...] = ()

    @property
    def may_be_quoted(self) -> bool:
        return bool(self.sentences)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.ids, minlength=len(self.vocabulary))

    @cached_property
    def word_list(self) -> WordList:
        return WordList(self.vocabulary, first=1, counts=self.counts)

    @property
    def index(self) -> dict[str, int]:
        return self.word_list.index

    @cached_property
    def hash(self) -> str:
        """Identifies what a model can see of the text: its words and its sentence breaks."""
        digest = hashlib.sha256("\n".join(self.vocabulary).encode())
        digest.update(self.ids.astype("<u2").tobytes())
        digest.update(self.starts.astype("<u4").tobytes())
        return digest.hexdigest()[:16]

    def shuffled(self, seed: int, window: int | None = None) -> Ints:
        """The running text with each sentence's words in random order.

        With `window`, words move only within runs of that many inside their sentence.
        """
        lengths = np.diff(self.starts)
        group = np.repeat(self.starts[:-1], lengths).astype(np.int64)
        if window is not None:
            group += (np.arange(len(self.ids)) - group) // window * window
        # A random fraction added to a group's first place sorts each word within its own group.
        order = np.argsort(group + np.random.default_rng(seed).random(len(group)) / 2)
        return self.ids[order]

    def has_pairs(self, first: Ints, second: Ints) -> NDArray[np.bool_]:
        """Whether each second word ever comes straight after its first. The arrays broadcast."""
        asked = first.astype(np.int64) * len(self.vocabulary) + second
        found: NDArray[np.bool_] = (
            self._pairs.take(self._pairs.searchsorted(asked), mode="clip") == asked
        )
        return found

    @cached_property
    def _pairs(self) -> Ints:
        return np.unique(self.ids[:-1].astype(np.int64) * len(self.vocabulary) + self.ids[1:])

    def sentences_with(self, word_id: int) -> Ints:
        places = np.flatnonzero(self.ids == word_id)
        return np.unique(np.searchsorted(self.starts, places, side="right") - 1)

    def quote(self, sentence: int, word: str) -> tuple[str, str, str]:
        """A sentence as it was written, cut before and after the word."""
        text = self.sentences[sentence]
        start, end = places_of(word, text)[0]
        before, itself, after = self.as_shown([text[:start], text[start:end], text[end:]])
        return before, itself, after

    def as_shown(self, pieces: Sequence[str]) -> list[str]:
        """Pieces of running text. A censored corpus hides offensive phrases in them."""
        return list(pieces)


def count_words(
    title: str, sentences: Sequence[str], notes: Iterable[str] = (), min_count: int = MIN_COUNT
) -> Corpus:
    """An untagged corpus of these sentences."""
    first_seen: defaultdict[str, int] = defaultdict(count().__next__)
    running, starts = array("I"), array("I", [0])
    for sentence in sentences:
        running.extend(map(first_seen.__getitem__, words_of(sentence)))
        starts.append(len(running))

    counts = np.bincount(np.asarray(running), minlength=len(first_seen))
    frequent = np.argsort(-counts, kind="stable")[: int((counts >= min_count).sum())]
    kept = frequent[: MAX_VOCABULARY - 1]
    notes = list(notes)
    if len(kept) < len(frequent):
        notes.append(
            f"The vocabulary is capped at {MAX_VOCABULARY:,}, so {len(frequent) - len(kept):,} "
            f"more words seen {min_count} times or more count as unknown."
        )
    renumbered = np.zeros(len(counts), dtype=np.uint16)
    renumbered[kept] = np.arange(1, len(kept) + 1)
    words = list(first_seen)
    return Corpus(
        title,
        list(sentences),
        vocabulary=[UNKNOWN, *(words[place] for place in kept)],
        ids=renumbered[np.asarray(running)],
        starts=np.asarray(starts),
        notes=tuple(notes),
    )
