"""One word and its neighbours, to show what the neighbours score counts."""

from dataclasses import dataclass

import numpy as np

from ..arrays import unit_rows
from ..experiment.record import Experiment
from ..text.labels import LabelSet
from ..vectors.measures import NEIGHBOURS

CANDIDATES = 100


@dataclass(frozen=True)
class Example:
    word: str
    label: str
    neighbours: dict[str, bool]
    """Nearest first, each with whether it shares the word's label."""


def typical_word(experiment: Experiment, labels: LabelSet, score: float) -> Example:
    """The common word of the biggest class that scores closest to `score`, so none flatters it."""
    unit = unit_rows(experiment.runs["real"].final.embeddings[labels.measured])
    kind = int(labels.sizes.argmax())
    own = np.flatnonzero(labels.truth == kind)[:CANDIDATES]
    cosines = unit[own] @ unit.T
    cosines[np.arange(len(own)), own] = -np.inf
    beside = np.argsort(-cosines, axis=1)[:, : min(NEIGHBOURS, len(unit) - 1)]
    alike = labels.truth[beside] == kind
    at = np.abs(alike.mean(axis=1) - score).argmin()
    word, *others = (
        experiment.corpus.vocabulary[row] for row in labels.measured[[own[at], *beside[at]]]
    )
    return Example(word, labels.classes[kind], dict(zip(others, alike[at].tolist(), strict=True)))
