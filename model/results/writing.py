"""Both runs continue a text, sampling with the same random numbers."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import Field

from ..arrays import Floats
from ..errors import ForbiddenError, InputError, blaming
from ..experiment.record import RUNS, Experiment, RunName, Snapshot
from ..network.sampling import (
    HOTTEST,
    MOST_DRAWS,
    USUAL_TEMPERATURE,
    Cut,
    Draw,
    check_drawing,
    draw,
    rolls,
)
from ..network.sentence_pass import SentencePass
from ..questions import Argument, Parameter, Question, typed
from ..text.corpus import Corpus
from ..text.user_input import Token, example_starts, read_sentence
from .findings import clearly_above
from .inputs import STEP, by_run

USUAL_WORDS = 20
_VERDICTS = {
    (True, False): "Our tiny model writes real phrases, though they rarely make sense. "
    "Trained on shuffled sentences, it writes only a jumble.",
    (True, True): "Our tiny model writes real phrases, though they rarely make sense. "
    "This time, so does the one that read shuffled sentences.",
    (False, True): "This time only the model that read shuffled sentences clearly writes phrases, "
    "which may well be luck.",
    (False, False): "This text does not clearly show that either model writes phrases. "
    "A longer one is a better test.",
}
"""By whether each run's word pairs beat chance. They are equally long, so a page does not jump."""

Reason = TypeVar("Reason")


@dataclass(frozen=True)
class WordOdds:
    word: str
    probability: float
    """The model's own, before temperature."""
    odds: float
    """After temperature and any cut, and without the unknown token."""
    start: float
    """Where its stretch of the strip begins. The likeliest word's begins at 0."""


@dataclass(frozen=True)
class WrittenWord(WordOdds):
    roll: float
    rolled: str
    """The word that the roll fell on. It is the one written, unless another was kept."""
    candidates: list[WordOdds]
    """The five likeliest, with the rolled and the written word."""
    attention: list[float]
    """Paid by the word before this one to each word of the window, ending with itself."""
    picked: bool
    """Whether a person chose it. The other kept words were drawn, perhaps by earlier rolls."""
    cut: Cut | None
    """What top-k and top-p left, if they cut anything. Its list follows `candidates`."""


@dataclass(frozen=True)
class WordPairs:
    """Each word that the run drew makes a pair with the word before it, if that one is known."""

    count: int
    found: int
    """How many of them stand side by side somewhere in the corpus."""
    chance: float
    """How many would be found, on average, if the drawn words were paired at random."""
    missing: list[int]
    """The places, from 0, of the words that end a pair which was not found."""

    @property
    def beats_chance(self) -> bool:
        return clearly_above(self.found / self.count, self.chance / self.count, self.count)


@dataclass(frozen=True)
class WritingInRun:
    words: list[WrittenWord]
    pairs: WordPairs


@dataclass(frozen=True)
class Writing:
    finding: str
    tokens: list[Token]
    dropped: list[str]
    temperature: float
    seed: int
    step: int
    window: int
    """How many of the latest words the model sees."""
    runs: dict[RunName, WritingInRun]
    top_k: int | None
    top_p: float


@dataclass(frozen=True)
class Sampling:
    """The settings that every writer of whole words shares."""

    words: int
    temperature: float
    seed: int
    top_k: int | None
    top_p: float

    def carry_on(
        self,
        predict: Callable[[list[int]], tuple[Floats, Reason]],
        start: Sequence[int],
        kept: Sequence[int],
    ) -> Iterator[tuple[Draw, Reason]]:
        """Predict, sample, append. `predict` gives the logits, and what they were based on."""
        ids = list(start)
        for place, roll in enumerate(rolls(self.seed, self.words)):
            logits, reason = predict(ids)
            forced = kept[place] if place < len(kept) else None
            # Word 0 is the unknown token, which is never written.
            drawn = draw(logits, self.temperature, roll, forced, 1, self.top_k, self.top_p)
            ids.append(drawn.taken.id)
            yield drawn, reason


def write(
    experiment: Experiment,
    text: str,
    words: int = USUAL_WORDS,
    temperature: float = USUAL_TEMPERATURE,
    seed: int = 0,
    step: int | None = None,
    kept: Mapping[RunName, str] | None = None,
    picks: Mapping[RunName, Collection[int]] | None = None,
    top_k: int | None = 0,
    top_p: float = 1.0,
) -> Writing:
    """Both runs carry the text on. Each new word has its probability, rivals and attention.

    `kept` has, for either run, words that it must begin with. They count among the `words`.

    `picks` has the places, from 0, of the kept words that a person chose. Without any, every kept
    word that its roll did not fall on is taken to be one.
    """
    check_drawing(words, "words", temperature, seed, top_k, top_p)
    sampling = Sampling(words, temperature, seed, top_k, top_p)
    corpus, step = experiment.corpus, experiment.runs["real"].at(step).step
    if not corpus.may_be_quoted:
        raise ForbiddenError("A model can recite a short text, and this one must not be quoted.")
    start = read_sentence(text, corpus, None)
    if unknown := set(kept or ()) - set(RUNS):
        raise InputError(f"Words can be kept for “real” and “shuffled”, not “{min(unknown)}”.")
    runs = {}
    for name, run in experiment.runs.items():
        with blaming(name):
            own = kept_ids((kept or {}).get(name, ""), corpus)
        draws = _carry_on(run.at(step), tuple(start.ids), sampling, own)
        runs[name] = in_words(start.ids, draws, len(own), (picks or {}).get(name), corpus)
    return Writing(
        _finding(start.tokens[-1].text, step, runs),
        start.tokens,
        start.dropped,
        temperature,
        seed,
        step,
        experiment.recipe.context,
        runs,
        top_k,
        top_p,
    )


def kept_ids(kept: str, corpus: Corpus) -> tuple[int, ...]:
    if len(words := kept.split()) > MOST_DRAWS:
        raise InputError(f"At most {MOST_DRAWS} words can be kept, not {len(words):,}.")
    for word in words:
        if word not in corpus.index:
            raise InputError(
                f"“{word[:40]}” is not in this model's vocabulary, so the model cannot write it."
            )
    return tuple(corpus.index[word] for word in words)


@lru_cache(8)  # a room asks for the same text from every phone, and again for each word looked at
def _carry_on(
    snapshot: Snapshot, start: tuple[int, ...], sampling: Sampling, kept: tuple[int, ...]
) -> list[tuple[Draw, Floats]]:
    """Gives each word's draw, and the attention behind it."""
    model = snapshot.weights
    window = len(model["position.weight"])

    def predict(ids: list[int]) -> tuple[Floats, Floats]:
        reading = SentencePass(model, ids[-window:], last_only=True)
        return reading.next_scores(reading.stream[-1]), reading.weights[-1]

    return list(sampling.carry_on(predict, start, kept))


def in_words(
    start: Sequence[int],
    draws: Sequence[tuple[Draw, Floats]],
    kept: int,
    picks: Collection[int] | None,
    corpus: Corpus,
) -> WritingInRun:
    """Names the words of each draw. Only the first `kept` of them can be a person's picks."""
    places = picks or [at for at, (drawn, _) in enumerate(draws) if drawn.taken != drawn.rolled]
    written = [
        _written(drawn, attention, corpus, at in places and at < kept)
        for at, (drawn, attention) in enumerate(draws)
    ]
    return WritingInRun(written, _pairs(start[-1], written, corpus))


def _written(drawn: Draw, attention: Floats, corpus: Corpus, is_picked: bool) -> WrittenWord:
    names, taken = corpus.vocabulary, drawn.taken
    return WrittenWord(
        names[taken.id],
        taken.probability,
        taken.odds,
        taken.start,
        drawn.roll,
        names[drawn.rolled.id],
        [
            WordOdds(names[word.id], word.probability, word.odds, word.start)
            for word in drawn.stretches
        ],
        attention.astype(float).round(5).tolist(),
        is_picked,
        drawn.cut,
    )


def _pairs(last_typed: int, written: Sequence[WrittenWord], corpus: Corpus) -> WordPairs:
    ids = np.array([last_typed, *(corpus.index[word.word] for word in written)])
    counted = np.array([not word.picked for word in written]) & (ids[:-1] > 0)
    found = corpus.has_pairs(ids[:-1][counted, None], ids[1:][counted])  # every first, every second
    chance, missing = found.sum() / max(len(found), 1), np.flatnonzero(counted)[~found.diagonal()]
    return WordPairs(len(found), int(found.trace()), float(chance), missing.tolist())


def _finding(last_typed: str, step: int, runs: Mapping[RunName, WritingInRun]) -> str:
    real, shuffled = runs["real"].pairs, runs["shuffled"].pairs
    if min(real.count, shuffled.count) < 2:  # too few pairs to compare with chance
        firsts = {name: run.words[0] for name, run in runs.items()}
        if len({word.word for word in firsts.values()}) == 1:
            return f"After “{last_typed}”, both models go on with “{firsts['real'].word}”."
        ours, control = (f"{'your pick ' * word.picked}“{word.word}”" for word in firsts.values())
        return (
            f"After “{last_typed}”, the model that read real sentences goes on with {ours}, "
            f"and the one that read them shuffled with {control}."
        )
    if step == 0 and runs["real"] == runs["shuffled"]:
        return "Before any training, the two are still one model, so they write the same words."
    return _VERDICTS[real.beats_chance, shuffled.beats_chance]


def picks_of(kept: Parameter[Any]) -> Parameter[tuple[int, ...]]:
    description = "Which of the kept words a person chose, by their places from 0."
    stale_after = (kept.name, *kept.stale_after)
    return Parameter(
        f"{kept.name}_picks", tuple[int, ...], (), description, stale_after=stale_after
    )


LENGTH = Parameter(
    "words",
    Annotated[int, Field(ge=1, le=MOST_DRAWS)],
    USUAL_WORDS,
    f"How many, up to {MOST_DRAWS}.",
)
TEMPERATURE = Parameter(
    "temperature", float, USUAL_TEMPERATURE, f"From 0, the likeliest word, to {HOTTEST}."
)
SEED = Parameter("seed", int, 0, "The same seed gives the same rolls.")
TOP_K: Parameter[int | None] = Parameter(
    "top_k", int | None, 0, "Only this many of the likeliest can be drawn. 0 keeps them all."
)
TOP_P = Parameter(
    "top_p", float, 1.0, "Only the fewest whose probabilities add up to this. 1 keeps them all."
)
_BEGINNING = "Words that this run must begin with."
_KEPT = tuple(
    Parameter(run, str, "", _BEGINNING, stale_after=("experiment", "text", "step")) for run in RUNS
)
WRITE = Question(
    "write",
    write,
    (
        *(typed("text", None), LENGTH, TEMPERATURE, SEED, STEP),
        Argument("kept", _KEPT, by_run),
        Argument("picks", tuple(map(picks_of, _KEPT)), by_run),
        *(TOP_K, TOP_P),
    ),
    examples=lambda corpus: {text: {"text": text} for text in example_starts(corpus)},
)
