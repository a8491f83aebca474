"""Where the words lie: on the map through training, and in the full space."""

from dataclasses import dataclass, field

import numpy as np

from ..experiment.map_frames import Projection, WordMap, as_frames
from ..experiment.record import Experiment, RunName
from ..text.labels import LabelSet
from ..vectors.projection import mapped_words
from .map_layout import MapLayout, Mapper
from .readable import Readable


@dataclass(frozen=True)
class Embeddings(Readable):
    run: RunName
    step: int
    words: list[str]
    counts: list[int]
    classes: list[str | None]
    vectors: list[list[float]] = field(repr=False)


class TrainingMapper(Mapper):
    """An experiment's maps. The usual one was recorded at each step of its training."""

    def __init__(self, experiment: Experiment, labels: LabelSet | None) -> None:
        super().__init__(experiment.space(), labels)
        self._experiment, self.rows = experiment, mapped_words(experiment.corpus, labels)

    def usual(self) -> MapLayout:
        experiment, runs = self._experiment, self._experiment.runs
        return MapLayout(
            self.space,
            self.labels,
            "pca",
            self.rows,
            lambda run, rows: runs[run].frames[:, rows],
            steps=runs["real"].history.steps,
            snapshots={step: experiment.space(step) for step in experiment.stored_steps},
            variance={name: run.history.variance for name, run in runs.items()},
        )


def word_map(
    experiment: Experiment, labels: LabelSet | None, projection: Projection = "pca"
) -> WordMap:
    """Every frame, on the same scale. UMAP has just the final one."""
    layout = TrainingMapper(experiment, labels).lay_out(projection)
    shown = layout.rows
    points = {run: layout.place(run, shown) for run in experiment.runs}
    reach = max(float(np.abs(frames).max()) for frames in points.values())
    return WordMap(
        projection,
        [experiment.corpus.vocabulary[word] for word in shown],
        [labels.class_of(word) if labels else None for word in shown.tolist()],
        layout.steps or [experiment.recipe.steps],
        reach,
        {run: as_frames(frames, reach) for run, frames in points.items()},
    )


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
