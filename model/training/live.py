"""What an experiment looks like while it is still training."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..experiment.curves import ChanceLevels, Curve, chance_levels, curves_of
from ..experiment.map_frames import WordMap, as_frames
from ..experiment.record import RunName
from ..progress import Progress
from ..text.corpus import Corpus
from ..text.labels import LabelSet
from ..vectors.projection import Axes, aligned, mapped_words

if TYPE_CHECKING:
    from .recorder import Recorder


@dataclass(frozen=True, kw_only=True)
class TrainingProgress(Progress):
    step: int
    total_steps: int
    classes: tuple[str, ...]
    chance: ChanceLevels
    map: WordMap = field(repr=False)
    curves: dict[RunName, dict[str, Curve]] = field(repr=False)


class Watcher:
    """Looks at runs from outside their threads, so that watching cannot change a result."""

    def __init__(
        self, corpus: Corpus, labels: LabelSet | None, recorders: Mapping[RunName, "Recorder"]
    ) -> None:
        self._corpus, self._labels, self._recorders = corpus, labels, recorders
        self._mapped = mapped_words(corpus, labels)
        self._words = [corpus.vocabulary[word] for word in self._mapped]
        self._classes = [labels.class_of(word) if labels else None for word in self._mapped]
        self._points: dict[RunName, Floats] = {}
        self._reach = 0.0
        self._began = time.monotonic()

    def look(self) -> TrainingProgress:
        step = min(recorder.stepper.steps_taken for recorder in self._recorders.values())
        total = self._recorders["real"].stepper.recipe.steps
        if step == 0:
            self._began = time.monotonic()
        elapsed = time.monotonic() - self._began
        return TrainingProgress(
            "Training",
            step / total,
            seconds_left=elapsed * (total - step) / step if elapsed > 1 and step else None,
            step=step,
            total_steps=total,
            classes=self._labels.classes if self._labels else (),
            chance=chance_levels(self._corpus, self._labels),
            map=self._map(step),
            curves={run: self._curves(recorder) for run, recorder in self._recorders.items()},
        )

    def _map(self, step: int) -> WordMap:
        for run, recorder in self._recorders.items():
            vectors = recorder.embeddings[self._mapped]
            # The final axes are not known yet. Each frame gets its own, turned to match the last.
            points = Axes.of(vectors).place(vectors)
            self._points[run] = aligned(points, self._points.get(run, points))
            self._reach = max(self._reach, float(np.abs(self._points[run]).max()))
        frames = {run: as_frames(points[None], self._reach) for run, points in self._points.items()}
        return WordMap("pca", self._words, self._classes, [step], self._reach, frames)

    def _curves(self, recorder: "Recorder") -> dict[str, Curve]:
        measures = dict(recorder.scores[self._labels.hash].measures) if self._labels else None
        return curves_of(list(recorder.steps), recorder.loss, recorder.held_out_loss, measures)
