"""Knock-out on the small model: the attention that a word is paid, beside what hiding it does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from ..arrays import largest
from ..errors import InputError, blaming
from ..experiment.record import Experiment, RunName
from ..questions import Argument, Parameter, Question, typed
from ..text.labels import LabelSet
from ..text.user_input import Token, find_word, read_sentence
from .findings import weights_against_effects
from .inputs import SENTENCE, sentence_examples
from .numbers import probability
from .ranks import chance_agreement, rank_agreement
from .words import Prediction, likeliest, spoken

SMALL_CHANGE = 0.2
"""As a share of the chance with nothing hidden."""


@dataclass(frozen=True)
class HidingInRun:
    contrast: float
    attention: list[float]
    """These two have an entry for each word but the last."""
    effect: list[float]
    rho: float | None
    hidden_contrast: float
    hidden_next: list[Prediction]
    own_attention: float
    """What the last word pays to itself. With `attention` it sums to 1."""
    chance: float
    """These three are for the `guess`: with nothing hidden, the chosen words, and each in turn."""
    hidden_chance: float
    chance_without: list[float]

    @property
    def most_needed(self) -> list[int]:
        """The places of the words, starting with the one whose hiding moves that chance most."""
        moved = [abs(without - self.chance) for without in self.chance_without]
        return sorted(range(len(moved)), key=lambda at: -moved[at])


@dataclass(frozen=True)
class Hiding:
    finding: str
    tokens: list[Token]
    dropped: list[str]
    candidates: list[str]
    hidden: list[int]
    rho_chance: float
    runs: dict[RunName, HidingInRun]
    guess: str
    """The next word that the real run expects most, with nothing hidden."""

    @property
    def largest_chance(self) -> float:
        """In either run, for a shared scale."""
        runs = self.runs.values()
        return max(max(1e-30, run.chance, run.hidden_chance, *run.chance_without) for run in runs)

    @property
    def account(self) -> str:
        """Whether the word with the most attention is the one that matters to the contrast."""
        return _account([token.text for token in self.tokens], self.candidates, self.runs["real"])


def hide_words(
    experiment: Experiment,
    labels: LabelSet | None,
    text: str,
    candidates: Sequence[str] = ("", ""),
    hidden: Sequence[int] = (),
) -> Hiding:
    """The attention that the last word pays each earlier one, and the effect of hiding it.

    A candidate that is left blank is one of the two words that the real run expects most.
    """
    corpus = experiment.corpus
    sentence = read_sentence(text, corpus, experiment.recipe.context)
    ids, earlier = sentence.ids, range(len(sentence.ids) - 1)
    with blaming("text"):
        if not earlier:
            raise InputError("Type at least two words, so that one is left when you hide another.")
    with blaming("hidden"):
        if not set(hidden) <= set(earlier):
            raise InputError(f"Only the words at positions 0 to {earlier[-1]} can be hidden.")
    readings = {name: run.final.read(ids) for name, run in experiment.runs.items()}
    typed = []
    for field, candidate in zip(("first", "second"), candidates, strict=True):
        with blaming(field):
            typed.append(find_word(candidate, corpus.word_list) if candidate.strip() else None)
    expected = largest(readings["real"].next_after(-1)[1:], 3) + 1
    spare = (word for word in expected.tolist() if word not in typed)
    first, second = (word or next(spare) for word in typed)
    with blaming("second"):
        if first == second:
            raise InputError("The two words to compare must be different.")

    usual = likeliest(readings["real"].next_after(-1), corpus, labels, 1)[0]
    guess, runs = corpus.index.get(usual.word, 0), {}
    for name, reading in readings.items():
        streams = reading.streams_hiding([[], hidden, *([at] for at in earlier)])
        # Softmax divides both by the same sum, so two scores differ as their log-probabilities do.
        scores = reading.next_scores(streams, [first, second])
        intact, changed, *without_each = (scores[:, 0] - scores[:, 1]).tolist()
        effect = [contrast - intact for contrast in without_each]
        *attention, own_attention = reading.weights[-1].tolist()
        chance, hidden_chance, *chance_without = (
            float(reading.predict(stream)[guess]) for stream in streams
        )
        runs[name] = HidingInRun(
            intact,
            attention,
            effect,
            rank_agreement(attention, effect),
            changed,
            likeliest(reading.predict(streams[1]), corpus, labels, 5),
            own_attention,
            chance,
            hidden_chance,
            chance_without,
        )
    texts, real = [token.text for token in sentence.tokens], runs["real"]
    compared = [corpus.vocabulary[first], corpus.vocabulary[second]]
    if any(typed):
        finding = _account(texts, compared, real)
    elif hidden:
        finding = _without([texts[at] for at in set(hidden)], real.hidden_next[0], usual)
    else:
        finding = _most_needed(texts, usual, real)
    return Hiding(
        finding,
        sentence.tokens,
        sentence.dropped,
        compared,
        sorted(set(hidden)),
        chance_agreement(len(earlier)),
        runs,
        usual.word,
    )


def _account(texts: list[str], compared: list[str], real: HidingInRun) -> str:
    said = weights_against_effects(texts, real.attention, real.effect, real.own_attention)
    return f"As the model chooses between “{compared[0]}” and “{compared[1]}”, {said}"


def _most_needed(texts: list[str], usual: Prediction, real: HidingInRun) -> str:
    at = real.most_needed[0]
    before, after = probability(real.chance), probability(real.chance_without[at])
    said = f"The model guesses that {spoken(usual.word)} comes next ({before})."
    if before == after:
        return f"{said} Hiding any one earlier word hardly changes that."
    if abs(real.chance_without[at] - real.chance) < SMALL_CHANGE * real.chance:
        return (
            f"{said} That guess does not hang on any one earlier word. "
            f"Hiding “{texts[at]}” moves it most, and only to {after}."
        )
    way = "falls" if real.chance_without[at] < real.chance else "rises"
    return (
        f"{said} Of the earlier words, “{texts[at]}” matters most: hide it, "
        f"and that chance {way} to {after}."
    )


def _without(hidden: list[str], guess: Prediction, usual: Prediction) -> str:
    what = f"“{hidden[0]}”" if len(hidden) == 1 else "those words"
    now, before = probability(guess.probability), probability(usual.probability)
    if guess.word == usual.word:
        return (
            f"With {what} hidden, the model still expects {spoken(guess.word)} next, "
            f"with a chance of {now}. With nothing hidden, it is {before}."
        )
    return (
        f"With {what} hidden, the model expects {spoken(guess.word)} next ({now}). "
        f"With nothing hidden, it expects {spoken(usual.word)} ({before})."
    )


_CANDIDATE = "A possible next word. By default, a likely one."
HIDDEN = Parameter(
    "hidden",
    Annotated[tuple[int, ...], Field(max_length=128)],
    (),
    "Positions to hide, counted from 0.",
    stale_after=("experiment", "text"),
)
_CANDIDATES = (typed("first", "", _CANDIDATE), typed("second", "", _CANDIDATE))
HIDING = Question(
    "attention/hide",
    hide_words,
    (SENTENCE, Argument("candidates", _CANDIDATES), HIDDEN),
    examples=sentence_examples,
)
