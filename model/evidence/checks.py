"""The doubts that can be put to any one experiment, without training it again."""

from collections.abc import Callable, Generator, Iterator
from itertools import pairwise
from typing import TypeVar

import numpy as np
from scipy.stats import spearmanr

from ..arrays import Floats, Ints, unit_rows
from ..experiment.record import RUNS, Experiment, RunName, run_text
from ..progress import Progress
from ..text.corpus import MIN_COUNT
from ..text.labels import WORD_CLASS, LabelSet, tagged_label_sets
from ..vectors.measures import (
    MEASURES,
    NEIGHBOURS,
    Shares,
    chance,
    chance_among,
    measure,
    nearest,
    probe_accuracy,
)
from .counting import counted_vectors
from .records import Band, Checks, Direction, Frequency, Interval, Luck, Null, Points, Vectors

RESAMPLES = 2000
PERMUTATIONS = {"neighbours": 1000, "probe": 100}
BAND_EDGES = (MIN_COUNT, 13, 25, 50, 100, 500)

CheckResult = TypeVar("CheckResult")
ScoresByWord = dict[RunName, dict[str, Floats]]
Stages = Generator[Progress, None, CheckResult]


def check_steps(experiment: Experiment, labels: LabelSet) -> Iterator[Progress | Checks]:
    """Says where it has got to after each slice of work, and ends with the checks."""
    by_word = {run: _by_word(experiment, labels, run) for run in RUNS}
    luck = yield from _luck(experiment, labels, by_word)
    yield Progress("Sorting the words by frequency", 0.6)
    frequency = _frequency(experiment, labels, by_word)
    vectors = yield from _other_vectors(experiment, labels)
    directions = yield from _directions(experiment)
    yield Checks(
        experiment.provenance.created, chance(labels), luck, frequency, vectors, directions
    )


def _by_word(experiment: Experiment, labels: LabelSet, run: RunName) -> dict[str, Floats]:
    """Both measures for each word of the vocabulary, with neighbours among the measured words."""
    unit = unit_rows(experiment.runs[run].final.embeddings)
    agreement = np.zeros(len(unit))
    for words in np.array_split(np.flatnonzero(labels.labels >= 0), 16):
        cosines = unit[words] @ unit[labels.measured].T
        cosines[words[:, None] == labels.measured] = -np.inf
        count = min(NEIGHBOURS, len(labels.measured) - 1)
        closest = np.argpartition(cosines, -count, axis=1)[:, -count:]
        agreement[words] = (labels.truth[closest] == labels.labels[words, None]).mean(axis=1)
    said = experiment.scores(labels)[run].probabilities[experiment.recipe.steps].argmax(axis=1)
    return {"neighbours": agreement, "probe": (said == labels.labels).astype(float)}


def _luck(experiment: Experiment, labels: LabelSet, by_word: ScoresByWord) -> Stages[Luck]:
    random, words = np.random.default_rng(0), len(labels.measured)
    intervals: dict[str, dict[RunName, Interval]] = {name: {} for name in MEASURES}
    for run in RUNS:
        for name, values in by_word[run].items():
            own = values[labels.measured]
            means = [own[random.integers(words, size=words)].mean() for _ in range(RESAMPLES)]
            intervals[name][run] = Interval(float(own.mean()), *np.quantile(means, (0.025, 0.975)))

    vectors = experiment.runs["real"].final.embeddings[labels.measured]
    closest = nearest(vectors)
    scores: dict[str, list[float]] = {name: [] for name in MEASURES}
    for _ in range(PERMUTATIONS["neighbours"]):
        dealt = random.permutation(labels.truth)
        scores["neighbours"].append(float((dealt[closest] == dealt[:, None]).mean()))
    for done in range(PERMUTATIONS["probe"]):
        yield Progress("Dealing the labels out at random", 0.6 * done / PERMUTATIONS["probe"])
        scores["probe"].append(probe_accuracy(vectors, random.permutation(labels.truth)))
    nulls = {
        name: Null(
            len(by_luck),
            float(np.mean(by_luck)),
            max(by_luck),
            as_good=sum(score >= intervals[name]["real"].value for score in by_luck),
        )
        for name, by_luck in scores.items()
    }
    return Luck(intervals, RESAMPLES, nulls)


def _frequency(experiment: Experiment, labels: LabelSet, by_word: ScoresByWord) -> Frequency:
    counts, labelled = experiment.corpus.counts, labels.labels >= 0
    moved = {
        name: np.linalg.norm(run.final.embeddings - run.at(0).embeddings, axis=1)
        for name, run in experiment.runs.items()
    }
    bands = []
    for least, beyond in pairwise((*BAND_EDGES, counts.max() + 1)):
        words = np.flatnonzero(labelled & (counts >= least) & (counts < beyond))
        if len(words) < NEIGHBOURS:
            continue
        # Bands differ in their mix of classes, so each has chance levels of its own.
        level = chance_among(labels, words)
        runs = {run: _mean_shares(scores, words) for run, scores in by_word.items()}
        distances = {run: float(np.median(distance[words])) for run, distance in moved.items()}
        bands.append(
            Band(least, int(min(beyond - 1, counts.max())), len(words), level, runs, distances)
        )
    rho = {
        run: float(spearmanr(counts[1:], distance[1:]).statistic) for run, distance in moved.items()
    }
    on_counts = probe_accuracy(np.log(counts[labels.measured, None]), labels.truth)
    return Frequency(bands, rho, on_counts)


def _mean_shares(by_word: dict[str, Floats], words: Ints) -> Shares:
    return Shares.each(lambda name: float(by_word[name][words].mean()))


def _other_vectors(experiment: Experiment, labels: LabelSet) -> Stages[list[Vectors]]:
    corpus, dim = experiment.corpus, experiment.recipe.dim
    texts = {run: run_text(corpus, run, experiment.seed) for run in RUNS}

    def weights(run: RunName, *names: str) -> Floats:
        tables = [experiment.runs[run].final.weights[f"{name}.weight"] for name in names]
        return tables[0] if len(tables) == 1 else np.hstack([unit_rows(table) for table in tables])

    def counted(run: RunName, both_sides: bool) -> Floats:
        return counted_vectors(texts[run], len(corpus.vocabulary), dim, both_sides)

    makers: dict[str, tuple[str, Callable[[RunName], Floats]]] = {
        "input": ("Model, input side", lambda run: weights(run, "embedding")),
        "output": ("Model, output side", lambda run: weights(run, "output")),
        "joined": ("Model, both sides", lambda run: weights(run, "embedding", "output")),
        "next": ("Counting, next word", lambda run: counted(run, False)),
        "counted": ("Counting, both sides", lambda run: counted(run, True)),
    }
    found: list[Vectors] = []
    for name, (title, make) in makers.items():
        vectors = Vectors(name, title, {}, {})
        for run in RUNS:
            yield Progress("Trying other vectors", 0.65 + 0.25 * len(found) / len(makers))
            table = make(run)
            vectors.runs[run] = measure(table, labels)[0].overall
            vectors.points[run] = Points.of(unit_rows(table[labels.measured]))
        found.append(vectors)
    return found


def _directions(experiment: Experiment) -> Stages[list[Direction]]:
    found = []
    for labels in tagged_label_sets(experiment.corpus).values():
        if labels.name == WORD_CLASS:
            continue
        yield Progress("Trying other label sets", 0.95)
        runs = {
            name: measure(run.final.embeddings, labels)[0] for name, run in experiment.runs.items()
        }
        found.append(
            Direction(
                labels.name,
                labels.title,
                len(labels.measured),
                chance(labels),
                {run: measures.overall for run, measures in runs.items()},
                {run: measures.balanced_probe for run, measures in runs.items()},
                1 / len(labels.classes),
            )
        )
    return found
