"""What the head does with a typed sentence."""

from dataclasses import dataclass

import numpy as np

from ..experiment.record import Experiment, RunName
from ..questions import Question
from ..text.labels import LabelSet
from ..text.user_input import Token, read_sentence
from .inputs import POSITION, SENTENCE, STEP, sentence_examples
from .readable import Readable
from .words import Prediction, label_of, likeliest


@dataclass(frozen=True)
class ProbeGuess:
    label: str
    probability: float


@dataclass(frozen=True)
class AttentionInRun:
    weights: list[list[float]]
    """[query][key], 0 where masked."""
    next: list[Prediction]
    """After the chosen position."""
    probe: list[ProbeGuess | None]


@dataclass(frozen=True)
class Attention(Readable):
    finding: str
    tokens: list[Token]
    labels: list[str | None]
    dropped: list[str]
    position: int
    step: int
    runs: dict[RunName, AttentionInRun]

    @property
    def finding_without_control(self) -> str:
        return _finding(self.tokens, self.position, self.step, {"real": self.runs["real"]})


def attend(
    experiment: Experiment,
    labels: LabelSet | None,
    text: str,
    position: int | None = None,
    step: int | None = None,
    *,
    brief: bool = False,
) -> Attention:
    """Both runs' attention weights on a sentence, and their next words.

    A `brief` result has only the weights.
    """
    corpus = experiment.corpus
    sentence = read_sentence(text, corpus, experiment.recipe.context)
    position, step = sentence.position(position), experiment.runs["real"].at(step).step

    def guess(run: RunName, word: int) -> ProbeGuess | None:
        if labels is None or labels.class_of(word) is None:
            return None
        probabilities = experiment.scores(labels)[run].probabilities[step][word]
        return ProbeGuess(labels.classes[probabilities.argmax()], float(probabilities.max()))

    runs = {}
    for name, run in experiment.runs.items():
        reading = run.at(step).read(sentence.ids)
        runs[name] = AttentionInRun(
            reading.weights.tolist(),
            [] if brief else likeliest(reading.next_after(position), corpus, labels),
            [] if brief else [guess(name, word) for word in sentence.ids],
        )
    return Attention(
        _finding(sentence.tokens, position, step, runs),
        sentence.tokens,
        [label_of(word, labels) for word in sentence.ids],
        sentence.dropped,
        position,
        step,
        runs,
    )


def _finding(
    tokens: list[Token], position: int, step: int, runs: dict[RunName, AttentionInRun]
) -> str:
    word = tokens[position].text
    if position == 0:
        return f"“{word}” comes first, so the model can pay attention only to that word itself."

    def favourite(run: RunName) -> str:
        weights = runs[run].weights[position]
        top = int(np.argmax(weights))
        whom = "that word itself" if top == position else f"“{tokens[top].text}”"
        return f"{whom} ({weights[top]:.0%})"

    model = "the untrained model" if step == 0 else "the model"
    said = (
        f"To guess what follows “{word}”, {model} looks back over the words so far. "
        f"It pays most attention to {favourite('real')}."
    )
    if "shuffled" not in runs:
        return said
    if step == 0:
        return f"{said} Before training, its control is exactly the same."
    return f"{said} Trained on shuffled sentences, it looks most at {favourite('shuffled')}."


ATTENTION = Question("attention", attend, (SENTENCE, POSITION, STEP), examples=sentence_examples)
