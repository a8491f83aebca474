"""Where the words lie: on the map through training, and in the full space."""

from dataclasses import dataclass, field

import numpy as np

from ..experiment.map_frames import Frames, Projection, WordMap, as_frames
from ..experiment.record import Experiment, RunName, latest_step
from ..text.labels import LabelSet
from ..text.user_input import find_word
from .map_layout import lay_out
from .readable import Readable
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
    step: int
    """Of the snapshot in which the neighbours were found."""
    among: int
    """How many words are on the map. The neighbours are drawn from these alone."""


@dataclass(frozen=True)
class Embeddings(Readable):
    run: RunName
    step: int
    words: list[str]
    counts: list[int]
    classes: list[str | None]
    vectors: list[list[float]] = field(repr=False)


def word_map(
    experiment: Experiment,
    labels: LabelSet | None,
    projection: Projection = "pca",
    step: int | None = None,
) -> WordMap:
    """Every frame, or only the one at `step`, on the same scale. UMAP has just the final one."""
    layout = lay_out(experiment, labels, projection)
    shown, steps, kept = layout.rows, layout.steps or [experiment.recipe.steps], slice(None)
    points = {run: layout.place(run, shown) for run in experiment.runs}
    reach = max(float(np.abs(frames).max()) for frames in points.values())
    if step is not None:
        place = steps.index(latest_step(steps, step))
        kept = slice(place, place + 1)
    return WordMap(
        projection,
        [experiment.corpus.vocabulary[word] for word in shown],
        [labels.class_of(word) if labels else None for word in shown.tolist()],
        steps[kept],
        reach,
        {run: as_frames(frames[kept], reach) for run, frames in points.items()},
    )


def mark(
    experiment: Experiment,
    labels: LabelSet | None,
    typed: str,
    projection: Projection = "pca",
    step: int | None = None,
) -> Mark:
    """A word's path, with the paths of the words on the map that are nearest to it at `step`."""
    corpus = experiment.corpus
    word_id, layout = find_word(typed, corpus.word_list), lay_out(experiment, labels, projection)
    # UMAP shows the final state whatever the step, and the neighbours must be those of the picture.
    step = latest_step(experiment.stored_steps, step if projection == "pca" else None)
    runs = {}
    nearest = nearest_words(word_id, experiment.space(step), labels, layout.rows)
    for name, neighbours in nearest.items():
        ids = [word_id, *(corpus.index[neighbour.word] for neighbour in neighbours)]
        points = layout.place(name, np.array(ids))
        runs[name] = MarkInRun(neighbours, as_frames(points, float(np.abs(points).max())))
    label = label_of(word_id, labels)
    return Mark(corpus.vocabulary[word_id], label, runs, step, len(layout.rows))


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
