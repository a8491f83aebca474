"""Where the words lie: on the map through training, and in the full space."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..errors import NotFoundError
from ..experiment.map_frames import Frames, Projection, WordMap, as_frames
from ..experiment.record import Experiment, RunName
from ..text.labels import LabelSet
from ..text.user_input import find_word
from ..vectors.projection import mapped_words
from .words import Neighbour, label_of, nearest_words


@dataclass(frozen=True)
class MarkInRun:
    neighbours: list[Neighbour]
    frames: Frames
    """Of the word, then of each neighbour."""


@dataclass(frozen=True)
class Mark:
    word: str
    label: str | None
    runs: dict[RunName, MarkInRun]


@dataclass(frozen=True)
class Embeddings:
    run: RunName
    step: int
    words: list[str]
    counts: list[int]
    classes: list[str | None]
    vectors: list[list[float]]


def word_map(
    experiment: Experiment,
    labels: LabelSet | None,
    projection: Projection = "pca",
    final_only: bool = False,
) -> WordMap:
    shown = mapped_words(experiment.corpus, labels)
    points = {run: _points(experiment, run, projection)[:, shown] for run in experiment.runs}
    reach = max(float(np.abs(frames).max()) for frames in points.values())
    first = -1 if final_only or projection == "umap" else 0
    return WordMap(
        projection,
        [experiment.corpus.vocabulary[word] for word in shown],
        [labels.class_of(word) if labels else None for word in shown.tolist()],
        experiment.runs["real"].history.steps[first:],
        reach,
        {run: as_frames(frames[first:], reach) for run, frames in points.items()},
    )


def mark(
    experiment: Experiment, labels: LabelSet | None, typed: str, projection: Projection = "pca"
) -> Mark:
    """A word's path, with the paths of the words on the map that end up nearest to it."""
    corpus = experiment.corpus
    word_id, shown = find_word(typed, corpus), mapped_words(corpus, labels)
    runs = {}
    for name, run in experiment.runs.items():
        neighbours = nearest_words(word_id, run.final.unit_embeddings, corpus, labels, shown)
        ids = [word_id, *(corpus.index[neighbour.word] for neighbour in neighbours)]
        points = _points(experiment, name, projection)[:, ids]
        runs[name] = MarkInRun(neighbours, as_frames(points, float(np.abs(points).max())))
    return Mark(corpus.vocabulary[word_id], label_of(word_id, corpus, labels), runs)


def embeddings(
    experiment: Experiment, labels: LabelSet | None, run: RunName = "real", step: int | None = None
) -> Embeddings:
    corpus, snapshot = experiment.corpus, experiment.runs[run].at(step)
    measured = {word: labels.class_of(word) for word in labels.measured.tolist()} if labels else {}
    return Embeddings(
        run,
        snapshot.step,
        corpus.vocabulary,
        corpus.counts.tolist(),
        [measured.get(word) for word in range(len(corpus.vocabulary))],
        snapshot.embeddings.tolist(),
    )


def _points(experiment: Experiment, run: RunName, projection: Projection) -> Floats:
    if projection == "pca":
        return experiment.runs[run].frames
    if experiment.umap is None:
        raise NotFoundError(f"The UMAP view of “{experiment.name}” has not been made yet.")
    return experiment.umap[run][None]
