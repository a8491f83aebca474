"""The two measures, neighbours and probe, each taken in the full space, and their chance levels."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, unit_rows
from ..text.labels import LabelSet

NEIGHBOURS = 10
FOLDS = 5


@dataclass(frozen=True)
class Chance:
    neighbours: float
    probe: float


@dataclass(frozen=True)
class Measures:
    neighbours: float
    probe: float
    neighbours_by_class: list[float]
    probe_by_class: list[float]

    @property
    def balanced_probe(self) -> float:
        """Accuracy with every class counting equally. Its chance level is 1 / classes."""
        return float(np.mean(self.probe_by_class))


def chance(labels: LabelSet) -> Chance:
    """Neighbours picked at random; a probe that always names the largest class."""
    neighbours = neighbours_chance(labels, labels.measured, labels.measured)
    return Chance(neighbours, float(labels.shares.max()))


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
    """Both measures of a whole embedding table, and the probe's held-out probabilities."""
    labels.check_rows(len(vectors))
    agreement = neighbour_agreement(vectors[labels.measured], labels.truth)
    probabilities = held_out_probabilities(vectors, labels)
    right = probabilities[labels.measured].argmax(axis=1) == labels.truth

    def by_class(values: Floats) -> list[float]:
        return [float(total) for total in np.bincount(labels.truth, values) / labels.sizes]

    measures = Measures(
        float(agreement.mean()), float(right.mean()), by_class(agreement), by_class(right)
    )
    return measures, probabilities
