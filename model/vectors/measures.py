"""The measures of how well vectors group words by class, and their chance levels.

Each is taken in the full space, and never on a map. To add one, give it a field in `ByMeasure`
and in `Measures`, and an entry in `MEASURES`. The records, curves and charts then have it.
Only `evidence/checks.py` needs more: it scores rare words and shuffled labels in its own way.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Generic, Self, TypeVar, get_args, get_origin

import numpy as np

from ..arrays import Floats, Ints, unit_rows
from ..text.labels import LabelSet

NEIGHBOURS = 10
FOLDS = 5

PerMeasure = TypeVar("PerMeasure")


@dataclass(frozen=True)
class ByMeasure(Generic[PerMeasure]):
    """One value for each measure. Read it as `values.probe`, or as `values["probe"]` in a loop."""

    neighbours: PerMeasure
    probe: PerMeasure

    def __init_subclass__(cls) -> None:
        # pydantic does not fill in a base class's type parameter, and would accept any value.
        for base in vars(cls).get("__orig_bases__", ()):
            if get_origin(base) is ByMeasure:
                typed = {field.name: get_args(base)[0] for field in fields(ByMeasure)}
                cls.__annotations__ = typed | cls.__annotations__

    def __getitem__(self, name: str) -> PerMeasure:
        value: PerMeasure = getattr(self, name)
        return value

    @classmethod
    def each(cls, value_of: Callable[[str], PerMeasure | None], **others: Any) -> Self:
        """Build one from a function of the measure's name, and from a subclass's other fields."""
        values: dict[str, Any] = {name: value_of(name) for name in MEASURES}
        return cls(**values, **others)


@dataclass(frozen=True)
class Shares(ByMeasure[float]):
    """Each measure as a share from 0 to 1."""


@dataclass(frozen=True)
class Measures(Shares):
    neighbours_by_class: list[float]
    probe_by_class: list[float]

    @property
    def overall(self) -> Shares:
        return Shares.each(self.__getitem__)

    def by_class(self, name: str) -> list[float]:
        shares: list[float] = getattr(self, f"{name}_by_class")
        return shares

    @property
    def every_share(self) -> list[float]:
        """For each measure in turn, its overall share and then its share for each class."""
        return [share for name in MEASURES for share in (self[name], *self.by_class(name))]

    def has_classes(self, count: int) -> bool:
        return all(len(self.by_class(name)) == count for name in MEASURES)

    @property
    def balanced_probe(self) -> float:
        """Accuracy with every class counting equally. Its chance level is 1 / classes."""
        return float(np.mean(self.probe_by_class))


@dataclass(frozen=True)
class Measure:
    question: str
    """What it asks, in a reader's words."""
    score: Callable[[Floats, Floats, Ints], Floats]
    """Each measured word's score, from those words' vectors, probe probabilities and classes."""
    chance: Callable[[LabelSet, Ints], float]
    """What the given words would score by luck."""


MEASURES = {
    "neighbours": Measure(
        "Are nearby words the same type?",
        score=lambda vectors, probabilities, truth: neighbour_agreement(vectors, truth),
        chance=lambda labels, words: neighbours_chance(labels, words, labels.measured),
    ),
    "probe": Measure(
        "Can a simple rule guess the type?",
        score=lambda vectors, probabilities, truth: probabilities.argmax(axis=1) == truth,
        chance=lambda labels, words: float(np.bincount(labels.labels[words]).max() / len(words)),
    ),
}


def chance(labels: LabelSet) -> Shares:
    """What neighbours picked at random score, and a probe that always names the largest class."""
    return chance_among(labels, labels.measured)


def chance_among(labels: LabelSet, words: Ints) -> Shares:
    return Shares.each(lambda name: MEASURES[name].chance(labels, words))


def neighbours_chance(labels: LabelSet, words: Ints, pool: Ints) -> float:
    """How often a word drawn from the pool has the class of one of these labelled words.

    No word is its own neighbour, so for a class of n in a pool of N it is (n − 1) / (N − 1).
    """
    pooled = labels.labels[pool]
    sizes = np.bincount(pooled[pooled >= 0], minlength=len(labels.classes))
    itself = np.isin(words, pool)
    return float(((sizes[labels.labels[words]] - itself) / (len(pool) - itself)).mean())


def best_neighbours(labels: LabelSet) -> float:
    """The highest possible score: a small class cannot fill all of a word's neighbours."""
    count = min(NEIGHBOURS, len(labels.measured) - 1)
    return float(labels.shares @ np.minimum(labels.sizes - 1, count) / count)


def nearest(vectors: Floats, count: int = NEIGHBOURS) -> Ints:
    """For each row, the other rows with the highest cosine, in no set order."""
    unit, count = unit_rows(vectors), min(count, len(vectors) - 1)
    found = []
    for start in range(0, len(unit), 512):
        cosines = unit[start : start + 512] @ unit.T
        np.fill_diagonal(cosines[:, start:], -np.inf)
        found.append(np.argpartition(cosines, -count, axis=1)[:, -count:].copy())
    return np.concatenate(found)


def neighbour_agreement(vectors: Floats, truth: Ints) -> Floats:
    """For each row, the share of its nearest rows that have its class."""
    shares: Floats = (truth[nearest(vectors)] == truth[:, None]).mean(axis=1)
    return shares


def fit_probe(known: Floats, truth: Ints, asked: Floats) -> Floats:
    """Class probabilities for the `asked` rows, from a probe trained on the `known` ones."""
    # Imported late: it takes a second, and stored experiments are served without it.
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(known)
    probe = LogisticRegression(C=0.1, max_iter=1000).fit(scaler.transform(known), truth)
    probabilities: Floats = probe.predict_proba(scaler.transform(asked))
    return probabilities


def held_out_probabilities(vectors: Floats, labels: LabelSet) -> Floats:
    """(V, classes). No word's row comes from a probe that trained on that word.

    A measured word is read by the fold that left it out, any other word by all the folds.
    """
    vectors = vectors.astype(np.float32, copy=False)
    measured, truth = labels.measured, labels.truth
    overall = np.zeros((len(vectors), len(labels.classes)), dtype=np.float32)
    held_out = overall[measured]
    for train, test in _folds(truth):
        probabilities = fit_probe(vectors[measured[train]], truth[train], vectors)
        overall += probabilities / FOLDS
        held_out[test] = probabilities[measured[test]]
    overall[measured] = held_out
    return overall


def probe_accuracy(vectors: Floats, truth: Ints) -> float:
    """The probe measure alone, for rows that all have a class."""
    right = sum(
        (fit_probe(vectors[train], truth[train], vectors[test]).argmax(axis=1) == truth[test]).sum()
        for train, test in _folds(truth)
    )
    return float(right / len(truth))


def _folds(truth: Ints) -> list[tuple[Ints, Ints]]:
    from sklearn.model_selection import StratifiedKFold

    return list(StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(truth, truth))


def measure(vectors: Floats, labels: LabelSet) -> tuple[Measures, Floats]:
    """Every measure of a whole embedding table, and the probe's held-out probabilities."""
    labels.check_rows(len(vectors))
    probabilities, measured = held_out_probabilities(vectors, labels), labels.measured
    scores = {
        name: definition.score(vectors[measured], probabilities[measured], labels.truth)
        for name, definition in MEASURES.items()
    }
    by_class = {
        f"{name}_by_class": (np.bincount(labels.truth, by_word) / labels.sizes).tolist()
        for name, by_word in scores.items()
    }
    return Measures.each(lambda name: float(scores[name].mean()), **by_class), probabilities
