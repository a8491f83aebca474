"""One word's way through the head, with the model's own numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats, softmax
from ..errors import InputError, blaming
from ..experiment.record import RUNS, Experiment, RunName
from ..questions import Argument, Parameter, Question
from ..text.labels import LabelSet
from ..text.user_input import Token, read_sentence
from .inputs import POSITION, SENTENCE, by_run, sentence_examples
from .numbers import probability
from .words import Prediction, likeliest, spoken

Softness = Literal["even", "trained", "sharp", "hard"]
SCORE_FACTORS: dict[Softness, float] = {"even": 0, "trained": 1, "sharp": 3}
LOOK_UPS: dict[Softness, str] = {
    "even": "Even",
    "trained": "As trained",
    "sharp": "Sharper",
    "hard": "Hard, like a dictionary",
}
OWN_WEIGHTS = "Your weights"
SHOWN = 5

Vector = list[float]


@dataclass(frozen=True)
class WalkInRun:
    """Lists by word run from the first word to the chosen one."""

    embedding: Vector
    position: Vector
    held: Vector
    query: Vector
    keys: list[Vector]
    scores: list[float]
    weights: list[float]
    values: list[Vector]
    mixed: Vector
    stream: Vector
    next: list[Prediction]
    next_without_attention: list[Prediction]
    changed_weights: list[float]
    """As the softness, or the weights that were given, make them."""
    changed_next: list[Prediction]
    look_up: str
    """The plain name of what made `changed_weights`."""

    @property
    def is_changed(self) -> bool:
        return self.look_up != LOOK_UPS["trained"]


@dataclass(frozen=True)
class Walkthrough:
    finding: str
    tokens: list[Token]
    dropped: list[str]
    position: int
    softness: Softness
    runs: dict[RunName, WalkInRun]

    @property
    def is_changed(self) -> bool:
        return any(run.is_changed for run in self.runs.values())

    @property
    def opening(self) -> str:
        """The finding for the stages that come before the guess is made."""
        word, best = self.tokens[self.position].text, self.runs["real"].next[0]
        return (
            f"After “{word}”, the model guesses {spoken(best.word)} "
            f"({probability(best.probability)}). Here is how it gets there, step by step."
        )

    def largest(self, *names: str) -> float:
        """The size of the largest number under these names in either run, for a shared scale."""
        found = [getattr(run, name) for run in self.runs.values() for name in names]
        vectors = [row for part in found for row in (part if isinstance(part[0], list) else [part])]
        return float(max(1e-9, *map(max, vectors), -min(map(min, vectors))))

    def likeliest(self, *names: str) -> float:
        return float(
            max(getattr(run, name)[0].probability for run in self.runs.values() for name in names)
        )


def walk_through(
    experiment: Experiment,
    labels: LabelSet | None,
    text: str,
    position: int | None = None,
    softness: Softness = "trained",
    weights: Mapping[RunName, Sequence[float]] | None = None,
) -> Walkthrough:
    """Every vector on one word's way through the head, and the prediction under other weights."""
    sentence = read_sentence(text, experiment.corpus, experiment.recipe.context)
    at = sentence.position(position)

    def walk(name: RunName) -> WalkInRun:
        snapshot = experiment.runs[name].final
        reading = snapshot.read(sentence.ids[: at + 1])
        given = (weights or {}).get(name)
        with blaming(name):
            changed = _shares(given, at + 1) if given else soften(reading.scores[at], softness)

        def after(vector: Floats) -> list[Prediction]:
            return likeliest(reading.predict(vector), experiment.corpus, labels, SHOWN)

        usual = after(reading.stream[at])
        is_usual = not given and softness == "trained"
        return WalkInRun(
            embedding=snapshot.embeddings[sentence.ids[at]].tolist(),
            position=snapshot.weights["position.weight"][at].tolist(),
            held=reading.held[at].tolist(),
            query=reading.queries[at].tolist(),
            keys=reading.keys.tolist(),
            scores=reading.scores[at].tolist(),
            weights=reading.weights[at].tolist(),
            values=reading.values.tolist(),
            mixed=reading.mixed[at].tolist(),
            stream=reading.stream[at].tolist(),
            next=usual,
            next_without_attention=after(reading.held[at]),
            changed_weights=changed.tolist(),
            changed_next=usual if is_usual else after(reading.stream_with(changed)),
            look_up=OWN_WEIGHTS if given else LOOK_UPS[softness],
        )

    runs = {name: walk(name) for name in experiment.runs}
    finding = _finding(sentence.tokens[at].text, runs["real"])
    return Walkthrough(finding, sentence.tokens, sentence.dropped, at, softness, runs)


def soften(scores: Floats, softness: Softness) -> Floats:
    """`hard` is a dictionary's look-up: the best match takes all."""
    if softness == "hard":
        return np.where(np.arange(len(scores)) == scores.argmax(), 1.0, 0.0)
    return softmax(scores * SCORE_FACTORS[softness])


def _shares(weights: Sequence[float], count: int) -> Floats:
    if len(weights) != count or not all(0 <= weight <= 1 for weight in weights):
        raise InputError(
            f"Give {count} weights from 0 to 1: one for each word up to the chosen one."
        )
    given = np.array(weights)
    return given / given.sum() if given.any() else given  # all at 0 switches attention off


def _finding(word: str, run: WalkInRun) -> str:
    best, alone, changed = (
        f"{spoken(guesses[0].word)} ({probability(guesses[0].probability)})"
        for guesses in (run.next, run.next_without_attention, run.changed_next)
    )
    if run.is_changed:
        return (
            f"With these attention weights, the model expects {changed} after “{word}”. "
            f"With its own, it expects {best}."
        )
    still = "still " * (run.next[0].word == run.next_without_attention[0].word)
    return (
        f"After “{word}”, the model expects {best}. Without attention, it would {still}say {alone}."
    )


_OWN = "Your own weights in this run, one a word, from 0 to 1."
_OUTDATED_BY = ("experiment", "text", "position", "softness", "stage")
_WEIGHTS = tuple(
    Parameter(run, tuple[float, ...], (), _OWN, stale_after=_OUTDATED_BY) for run in RUNS
)
WALKTHROUGH = Question(
    "attention/steps",
    walk_through,
    (
        SENTENCE,
        POSITION,
        Parameter("softness", Softness, "trained", stale_after=("stage",)),
        Argument("weights", _WEIGHTS, by_run),
    ),
    examples=sentence_examples,
)
