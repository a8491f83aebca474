"""Two words: their cosine, placed among those of random pairs."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Ints
from ..errors import blaming
from ..text.user_input import find_word
from ..text.word_list import WordList
from ..vectors.remembering import remembered
from ..vectors.space import Space
from ..vectors.table import RunName
from .luck import RARE, Histogram, portion, share_below, usual_range
from .readable import Readable

RANDOM_PAIRS = 20_000
_ANGLES = np.linspace(0, 180, 61)
# Model-written: alike, opposite, related, and unrelated.
_EXAMPLES = (("cat", "dog"), ("happy", "glad"), ("hot", "cold"), ("sea", "ship"), ("tea", "angry"))


@dataclass(frozen=True)
class SimilarityInRun:
    cosine: float
    degrees: float
    percentile: float
    usual: tuple[float, float]
    """95% of random pairs have a cosine between these."""
    random_angles: Histogram = field(repr=False)


@dataclass(frozen=True)
class Similarity(Readable):
    a: str
    b: str
    finding: str
    cosine: float = field(repr=False)
    percentile: float = field(repr=False)
    """The share of random pairs that are less alike."""
    random_pairs: int
    runs: dict[RunName, SimilarityInRun]


def similarity(space: Space, a: str, b: str) -> Similarity:
    with blaming("a"):
        first = find_word(a, space.word_list)
    with blaming("b"):
        second = find_word(b, space.word_list)
    random, runs = _random_cosines(space), {}
    for run, table in space.runs.items():
        cosine = 1.0
        if first != second:
            cosine = float(np.clip(table.unit(first) @ table.unit(second), -1, 1))
        runs[run] = SimilarityInRun(
            cosine,
            float(np.degrees(np.arccos(cosine))),
            share_below(random[run], cosine),
            usual_range(random[run]),
            Histogram.of(np.degrees(np.arccos(random[run])), _ANGLES),
        )
    a, b, real = space.words[first], space.words[second], runs["real"]
    finding = _finding(a, b, real)
    return Similarity(a, b, finding, real.cosine, real.percentile, len(random["real"]), runs)


def example_pairs(words: WordList) -> list[tuple[str, str]]:
    known = [pair for pair in _EXAMPLES if None not in map(words.place, pair)]
    return known[:2] or [(words.words[-2], words.words[-1])]


def _finding(a: str, b: str, real: SimilarityInRun) -> str:
    if a == b:
        return f"“{a}” points exactly the same way as itself, so the angle is 0°."
    verdict = "about as alike as two words picked at random"
    if real.percentile >= 0.75:
        verdict = (
            f"more alike than {portion(real.percentile)} of the pairs that we picked at random"
        )
        verdict += ", which may be luck" * (real.percentile < 1 - RARE)
    elif real.percentile <= RARE:
        less = portion(1 - real.percentile)
        verdict = f"less alike than {less} of the pairs that we picked at random"
    elif real.percentile <= 0.25:
        verdict = "no more alike than two words picked at random"
    return f"“{a}” and “{b}” are {real.degrees:.0f}° apart. That makes them {verdict}."


@remembered
def _random_cosines(space: Space) -> dict[RunName, Floats]:
    # In pieces, so that a large space's rows are never all in memory.
    pieces = np.array_split(_pairs(space.size) + space.first_word, 10, axis=1)
    return {
        run: np.concatenate([(table.unit(a) * table.unit(b)).sum(axis=1) for a, b in pieces]).clip(
            -1, 1
        )
        for run, table in space.runs.items()
    }


def _pairs(words: int) -> Ints:
    """(2, pairs) of different words: every pair, where there are few enough."""
    if words * (words - 1) // 2 <= RANDOM_PAIRS:
        return np.stack(np.triu_indices(words, 1))
    random = np.random.default_rng(0)
    first = random.integers(words, size=RANDOM_PAIRS)
    return np.stack([first, (first + random.integers(1, words, size=RANDOM_PAIRS)) % words])
