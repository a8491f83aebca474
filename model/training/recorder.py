"""Trains one run and keeps its history: losses, measures, map frames and snapshots."""

import math
from collections import deque
from collections.abc import Sequence
from threading import Event

import numpy as np
import torch

from ..arrays import Floats, Ints
from ..experiment.losses import RECENT_STEPS, hold_out, loss_windows
from ..experiment.recipe import Recipe
from ..experiment.record import History, Outcome, Run, Scores, Snapshot
from ..network.sliced_loss import exact_loss
from ..text.corpus import Corpus
from ..text.labels import LabelSet
from ..vectors.measures import measure
from ..vectors.projection import Axes
from .stepper import Stepper, initial_model


def recorded_steps(steps: int) -> list[int]:
    """Every 100 steps; closer in a run too short for five, wider in one that would have over 50."""
    every = 100 * math.ceil(steps / 5000) if steps >= 400 else max(steps // 4, 1)
    return [*range(0, steps, every), steps]


def snapshot_steps(recorded: Sequence[int]) -> list[int]:
    """Five of the recorded steps, crowded towards the start, where most changes."""
    last = len(recorded) - 1
    places = [max(order, round(share * last)) for order, share in enumerate((0, 0.05, 0.2, 0.5, 1))]
    return sorted({recorded[min(place, last)] for place in places})


class Recorder:
    """Runs with the same recipe and seed start from the same weights."""

    def __init__(
        self, corpus: Corpus, ids: Ints, recipe: Recipe, seed: int, labels: Sequence[LabelSet] = ()
    ) -> None:
        model = initial_model(len(corpus.vocabulary), recipe, seed)
        self._held: Ints | None
        self._trained, self._held = hold_out(ids) if recipe.holds_out else (ids, None)
        self.stepper = Stepper(model, self._trained, recipe, seed)
        self.steps: list[int] = []
        self.loss: list[float] = []
        self.held_out_loss: list[float] = []
        self.scores = {label_set.hash: Scores({}, {}) for label_set in labels}
        self._recipe, self._label_sets = recipe, labels
        self._recent: deque[float] = deque(maxlen=RECENT_STEPS)
        self._tables: list[Floats] = []
        self._snapshots: dict[int, Snapshot] = {}

    @property
    def embeddings(self) -> Floats:
        """The table that is being trained, not a copy."""
        return self.stepper.model.embedding.weight.detach().numpy()

    def train(self, stop: Event, steps: Sequence[int] | None = None) -> None:
        """Train to the end, recording at `steps`, or until `stop` is set."""
        steps = steps or recorded_steps(self._recipe.steps)
        whole = snapshot_steps(steps)
        for step in steps:
            while self.stepper.steps_taken < step:
                if stop.is_set():
                    return
                self._recent.append(self.stepper.step())
            self._record(step, keep_weights=step in whole)

    def run(self, mapped: Ints) -> Run:
        """The finished run, on map axes fixed from the final state of the `mapped` words."""
        axes = Axes.of(self.embeddings[mapped])
        frames = np.stack([axes.place(table).astype(np.float16) for table in self._tables])
        history = History(self.steps, self.loss, self.held_out_loss or None, axes.variance)
        return Run(history, frames, self._snapshots)

    def outcome(self) -> Outcome:
        return Outcome.of(self.loss, self.held_out_loss, next(iter(self.scores.values()), None))

    def _record(self, step: int, keep_weights: bool) -> None:
        # A sampled step's own loss flatters the model, so such a run is scored afresh.
        if self._recent and self._recipe.candidates is None:
            self.loss.append(float(np.mean(self._recent)))
        else:
            self.loss.append(self._exact_loss(self._trained, step))
        if self._held is not None:
            self.held_out_loss.append(self._exact_loss(self._held, step))

        for labels in self._label_sets:
            scores = self.scores[labels.hash]
            scores.measures[step], probabilities = measure(self.embeddings, labels)
            if keep_weights:
                scores.probabilities[step] = probabilities

        self._tables.append(self.embeddings.astype(np.float16))
        if keep_weights:
            precision = "float32" if step == self._recipe.steps else "float16"
            arrays = self.stepper.model.arrays()
            weights = {name: array.astype(precision) for name, array in arrays.items()}
            self._snapshots[step] = Snapshot(step, weights)
        self.steps.append(step)  # last, so that a watcher never sees a step without its figures

    def _exact_loss(self, ids: Ints, step: int) -> float:
        windows = loss_windows(ids, self._recipe, step).astype(np.int64)
        return exact_loss(self.stepper.model, torch.from_numpy(windows))
