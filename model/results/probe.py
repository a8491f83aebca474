"""The probe in detail: what it gets right, what it confuses, and on which words."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, largest
from ..errors import InputError
from ..experiment.record import Experiment
from ..questions import Question
from ..text.labels import WORD_CLASS, LabelSet, plain_title
from ..vectors.measures import chance
from ..vectors.space import Space
from ..vectors.table import RunName
from .findings import clearly_above
from .readable import Readable

LISTED = 8
DOMINANT_SHARE = 0.6


@dataclass(frozen=True)
class ReadWord:
    word: str
    label: str
    predicted: str
    probabilities: dict[str, float]


@dataclass(frozen=True)
class ClassResult:
    name: str
    words: int
    accuracy: float
    chance: float
    """How often the probe gives this answer at all: what it would score here by blind luck."""


@dataclass(frozen=True)
class ProbeInRun:
    accuracy: float
    balanced_accuracy: float
    classes: list[ClassResult]
    confusion: list[list[list[str]]] = field(repr=False)
    """[true class][predicted class]: the words, most frequent first."""
    mixed: list[ReadWord]
    mistakes: list[ReadWord]


@dataclass(frozen=True)
class Probe(Readable):
    finding: str
    words: int
    classes: list[str]
    chance: float
    balanced_chance: float
    one_class_dominates: bool
    runs: dict[RunName, ProbeInRun]

    def cell(self, name: str) -> tuple[int, int]:
        """The confusion cell "row-column". By default, the real run's commonest mistake."""
        places = range(len(self.classes))
        cells = {f"{true}-{said}": (true, said) for true in places for said in places}
        words = self.runs["real"].confusion
        mistakes = (cell for cell in cells.values() if cell[0] != cell[1])
        return cells.get(name) or max(mistakes, key=lambda cell: len(words[cell[0]][cell[1]]))


def examine_probe(space: Space, labels: LabelSet | None) -> Probe:
    """Accuracy by class, the confusion matrix with its words, mixed words and mistakes."""
    if labels is None:
        raise InputError(
            f"“{space.name}” has no labels for a probe to learn. "
            "You can add a file of words and their groups under Train, on the page called Yours."
        )
    words = [space.words[word] for word in labels.measured]
    runs = {
        name: _examine_run(scores.probabilities, labels, words)
        for name, scores in space.scores(labels).items()
    }
    level, even = chance(labels).probe, 1 / len(labels.classes)
    dominates = level > DOMINANT_SHARE
    if dominates:
        (real, shuffled), luck = (run.balanced_accuracy for run in runs.values()), even
    else:
        (real, shuffled), luck = (run.accuracy for run in runs.values()), level
    finding = (
        f"{_point(space, labels, clearly_above(real, luck, len(words)))} "
        f"A probe guesses right {real:.0%} of the time"
        f"{', with every group counting equally' * dominates}, "
        f"against {shuffled:.0%} in the control."
    )
    if not clearly_above(real, shuffled, len(words)):
        finding += f" That is no clear lead over the control. Luck would score {luck:.0%}."
    return Probe(finding, len(words), list(labels.classes), level, even, dominates, runs)


def _point(space: Space, labels: LabelSet, beats_chance: bool) -> str:
    is_type = labels.name == WORD_CLASS
    task = f"sort words by {'type, such as noun or verb' if is_type else plain_title(labels.title)}"
    if not beats_chance:
        return f"The model's numbers cannot clearly {task}."
    if space.is_dealt:  # it was trained elsewhere, so we do not know what it was taught
        return f"The model's numbers alone can {task}."
    taught = "grammar" if is_type else "these labels"
    return f"Nobody taught this model {taught}, yet its numbers can {task}."


def _examine_run(table: Floats, labels: LabelSet, words: list[str]) -> ProbeInRun:
    probabilities, truth, classes = table[labels.measured], labels.truth, labels.classes
    predicted = probabilities.argmax(axis=1)
    confusion: list[list[list[str]]] = [[[] for _ in classes] for _ in classes]
    for word, true, said in zip(words, truth, predicted, strict=True):
        confusion[true][said].append(word)

    def read(place: int) -> ReadWord:
        shares = dict(zip(classes, probabilities[place].tolist(), strict=True))
        return ReadWord(words[place], classes[truth[place]], classes[predicted[place]], shares)

    results = [
        ClassResult(
            name, size, len(confusion[place][place]) / size, float((predicted == place).mean())
        )
        for place, (name, size) in enumerate(zip(classes, labels.sizes.tolist(), strict=True))
    ]
    ranked, wrong = np.sort(probabilities, axis=1), predicted != truth
    return ProbeInRun(
        float(1 - wrong.mean()),
        float(np.mean([result.accuracy for result in results])),
        results,
        confusion,
        mixed=[read(place) for place in largest(ranked[:, -2], LISTED)],
        mistakes=[read(place) for place in largest(ranked[:, -1] * wrong, LISTED) if wrong[place]],
    )


PROBE = Question("probe", examine_probe)


def _probe_an_experiment(experiment: Experiment, labels: LabelSet | None) -> Probe:
    """The same as for a space."""
    return examine_probe(experiment.space(), labels)


EXPERIMENTS_PROBE = Question("probe", _probe_an_experiment)
