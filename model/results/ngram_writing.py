"""An n-gram model of an experiment's text writes beside its networks, on the same rolls."""

import threading
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from cachetools import LRUCache, cached

from ..arrays import Floats, Ints
from ..errors import InputError, blaming
from ..experiment.losses import hold_out, loss_windows
from ..experiment.recipe import Recipe
from ..experiment.record import Experiment, RunName
from ..network.sampling import USUAL_TEMPERATURE, Draw
from ..questions import Parameter, Question
from ..text.copying import Copied, find_copies
from ..text.corpus import Corpus
from ..text.ngrams import LONGEST_NGRAM, NgramModel
from ..text.passages import many
from ..text.user_input import Token
from .writing import (
    USUAL_WORDS,
    WRITE,
    Sampling,
    WordPairs,
    WrittenWord,
    in_words,
    kept_ids,
    picks_of,
    write,
)

USUAL_N = 3
SIZES = range(1, LONGEST_NGRAM + 1)


@dataclass(frozen=True)
class ContextCounts:
    """What the counted text has after the last n − 1 words."""

    total: int
    """How often any word followed them."""
    rare: int
    """How often that was a word too rare for the vocabulary, which is never written."""
    candidates: list[int]
    """How often each of the written word's `candidates` did."""


@dataclass(frozen=True)
class HeldOutLosses:
    """All on the same words, which the n-gram model did not count."""

    words: int
    ngrams: dict[int, float]
    """By n."""
    network: float | None
    """The real run's. None if its recipe holds no text out, so that it has read these words."""


@dataclass(frozen=True)
class NgramWriting:
    finding: str
    tokens: list[Token]
    n: int
    words: list[WrittenWord]
    counts: list[ContextCounts]
    """For each written word."""
    pairs: WordPairs
    copied: dict[str, Copied]
    """For `counted`, `real` and `shuffled`. Typed and picked words never count as copied."""
    losses: HeldOutLosses


def write_by_counting(
    experiment: Experiment,
    text: str,
    n: int = USUAL_N,
    words: int = USUAL_WORDS,
    temperature: float = USUAL_TEMPERATURE,
    seed: int = 0,
    step: int | None = None,
    kept: Mapping[RunName, str] | None = None,
    picks: Mapping[RunName, Collection[int]] | None = None,
    top_k: int | None = 0,
    top_p: float = 1.0,
    counted: str = "",
    counted_picks: Collection[int] = (),
) -> NgramWriting:
    """An n-gram model carries the text on, and is compared with what the networks write.

    `counted` and `counted_picks` are to this model what `kept` and `picks` are to the networks.
    """
    if n not in SIZES:
        with blaming("n"):
            raise InputError(f"“n” must be from 1 to {LONGEST_NGRAM}, not {n}.")
    networks = write(experiment, text, words, temperature, seed, step, kept, picks, top_k, top_p)
    corpus, sampling = experiment.corpus, Sampling(words, temperature, seed, top_k, top_p)
    start = tuple(corpus.index.get(token.word, 0) for token in networks.tokens)
    with blaming("counted"):
        own = kept_ids(counted, corpus)
    draws = _carry_on(corpus, n, start, sampling, own)
    no_attention = [(drawn, np.empty(0)) for drawn, _ in draws]
    written = in_words(start, no_attention, len(own), counted_picks, corpus)

    copied = {
        name: find_copies(
            tuple(0 if word.picked else corpus.index[word.word] for word in writer.words), corpus
        )
        for name, writer in [("counted", written), *networks.runs.items()]
    }
    history = experiment.runs["real"].history
    held_out = history.held_out_loss
    network = held_out[history.steps.index(networks.step)] if held_out else None
    losses = HeldOutLosses(*_held_out(corpus, experiment.recipe, networks.step), network)
    counts = [counts for _, counts in draws]
    return NgramWriting(
        _finding(copied),
        networks.tokens,
        n,
        written.words,
        counts,
        written.pairs,
        copied,
        losses,
    )


@cached(LRUCache(2), key=lambda corpus: corpus.hash, condition=threading.Condition())
def _model_of(corpus: Corpus) -> NgramModel:
    """It always leaves the held-out text uncounted, whether or not the networks did."""
    return NgramModel(hold_out(corpus.ids)[0], len(corpus.vocabulary))


@lru_cache(8)
def _carry_on(
    corpus: Corpus, n: int, start: tuple[int, ...], sampling: Sampling, kept: tuple[int, ...]
) -> list[tuple[Draw, ContextCounts]]:
    model, every_word = _model_of(corpus), np.arange(len(corpus.vocabulary))

    def predict(ids: list[int]) -> tuple[Floats, Ints]:
        context = np.array([-1] * n + ids)[len(ids) + 1 :]  # the last n − 1 words
        return np.log(model.probabilities(context, every_word)), context

    draws = []
    for drawn, context in sampling.carry_on(predict, start, kept):
        each, total = model.counts(context, np.array([0, *(word.id for word in drawn.stretches)]))
        draws.append((drawn, ContextCounts(int(total), int(each[0]), each[1:].tolist())))
    return draws


@lru_cache(8)
def _held_out(corpus: Corpus, recipe: Recipe, step: int) -> tuple[int, dict[int, float]]:
    """On the very windows that a network with this recipe is scored on at this step."""
    _, held = hold_out(corpus.ids)
    windows = loss_windows(held, recipe, step) if len(held) > recipe.context else held[None]
    return windows[:, 1:].size, {n: _model_of(corpus).loss(windows, n) for n in SIZES}


def _finding(copied: Mapping[str, Copied]) -> str:
    own, networks = copied["counted"].longest, copied["real"].longest
    return (
        f"A model that only counts words can write too. Here it copies up to {many(own, 'word')} "
        f"in a row from the original text, and the neural network copies up to {networks}."
    )


NGRAM_SIZE: Parameter[int | None] = Parameter(
    "n", int, None, f"From 1 to {LONGEST_NGRAM}. The model looks at the last n − 1 words."
)
COUNTED = Parameter(
    "counted",
    str,
    "",
    "Words that the n-gram model must begin with.",
    stale_after=("experiment", "text", "n"),
)
COUNTED_PICKS = picks_of(COUNTED)
NGRAMS = Question(
    "ngrams",
    write_by_counting,
    (*WRITE.inputs, NGRAM_SIZE, COUNTED, COUNTED_PICKS),
    examples=WRITE.examples,
)
