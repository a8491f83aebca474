"""An experiment: a real run and its shuffled control, with everything recorded about them."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError, blaming
from ..network.sentence_pass import SentencePass
from ..text.corpus import Corpus
from ..text.labels import LabelSet, tagged_label_sets
from ..vectors.measures import ByMeasure, Measures, measure
from ..vectors.remembering import once
from ..vectors.space import Scored, Space
from ..vectors.table import RUNS as RUNS
from ..vectors.table import RunName as RunName
from .recipe import Recipe

if TYPE_CHECKING:
    from ..network.one_head import OneHead


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A run's whole weights at one step."""

    step: int
    weights: dict[str, Floats] = field(repr=False)

    @property
    def embeddings(self) -> Floats:
        return self.weights["embedding.weight"]

    @cached_property
    def exact_weights(self) -> dict[str, Floats]:
        """The weights in float32, to compute with. Those of earlier steps are stored in float16."""
        return {name: array.astype(np.float32, copy=False) for name, array in self.weights.items()}

    @cached_property
    def model(self) -> "OneHead":
        from ..network.one_head import OneHead  # late, so that no page waits for torch

        return OneHead.from_arrays(self.weights).requires_grad_(False)

    def read(self, ids: Sequence[int]) -> SentencePass:
        return SentencePass(self.exact_weights, ids)


@dataclass(frozen=True)
class History:
    steps: list[int]
    loss: list[float]
    held_out_loss: list[float] | None
    variance: float
    """The share of the final embeddings' variance on the map's two axes."""


@dataclass(frozen=True, eq=False)
class Run:
    history: History
    frames: Floats = field(repr=False)
    """(steps, V, 2): every word's place on the map at each step of the history."""
    snapshots: dict[int, Snapshot] = field(repr=False)

    @property
    def final(self) -> Snapshot:
        return self.snapshots[self.history.steps[-1]]

    @blaming("step")
    def at(self, step: int | None) -> Snapshot:
        """The snapshot at a step, or the final one."""
        if step is None:
            return self.final
        if step not in self.snapshots:
            stored = ", ".join(map(str, self.snapshots))
            raise InputError(f"Weights are stored at steps {stored}, and not at step {step}.")
        return self.snapshots[step]


@dataclass(frozen=True, eq=False)
class Scores:
    """One run, measured against one label set."""

    measures: dict[int, Measures]
    """By step."""
    probabilities: dict[int, Floats] = field(repr=False)
    """The probe's held-out probabilities (V, classes), at the steps that have a snapshot."""

    @property
    def final(self) -> Measures:
        return self.measures[max(self.measures)]

    def at(self, step: int) -> Scored:
        return Scored(self.measures[step], self.probabilities[step])


@dataclass(frozen=True)
class Loss:
    loss: float


@dataclass(frozen=True)
class _Losses(Loss):
    held_out_loss: float | None


@dataclass(frozen=True)
class Outcome(ByMeasure[float | None], _Losses):
    """A run's final figures. Without labels, its measures are None."""

    @classmethod
    def of(
        cls, loss: list[float], held_out_loss: list[float] | None, scores: Scores | None
    ) -> "Outcome":
        """The last figures of a run's history."""
        return cls.each(
            lambda name: scores.final[name] if scores else None,
            loss=loss[-1],
            held_out_loss=held_out_loss[-1] if held_out_loss else None,
        )


@dataclass(frozen=True)
class SeedResult:
    seed: int
    runs: dict[RunName, Outcome]


@dataclass(frozen=True)
class Provenance:
    created: str
    seconds: float
    precision: str
    corpus_hash: str
    labels: str | None
    """Where the labels that were measured during training came from."""
    versions: dict[str, str]


@dataclass(frozen=True, eq=False)
class Experiment:
    name: str
    corpus: Corpus
    recipe: Recipe
    seed: int
    provenance: Provenance
    runs: dict[RunName, Run] = field(repr=False)
    known_scores: dict[str, dict[RunName, Scores]] = field(repr=False)
    """By the hash of the label set."""
    umap: dict[RunName, Floats] | None = field(default=None, repr=False)
    other_seeds: tuple[SeedResult, ...] = field(default=(), repr=False)
    """The same experiment from other seeds, measured against its main label set."""
    main_labels: str | None = None
    """The hash of the label set that its map and other seeds were made with, if it had one."""
    twin: Floats | None = field(default=None, repr=False)
    """The real run's final embeddings from another seed, if they were kept."""

    @property
    def parameters(self) -> int:
        return sum(array.size for array in self.runs["real"].final.weights.values())

    @property
    def stored_steps(self) -> list[int]:
        return list(self.runs["real"].snapshots)

    def recorded_step(self, asked: int | None) -> int:
        """The latest step with a map frame and figures, at or before the one asked for."""
        return latest_step(self.runs["real"].history.steps, asked)

    def scores(self, labels: LabelSet) -> dict[RunName, Scores]:
        """The scores from training. A label set added later is measured on the snapshots."""
        return once(
            self.known_scores,
            labels.hash,
            lambda: {name: _score_snapshots(run, labels) for name, run in self.runs.items()},
        )

    def space(self, step: int | None = None) -> Space:
        """Its embeddings at a stored step, or at the last. The rows are the vocabulary's."""
        step = self.runs["real"].at(step).step
        return once(self._spaces, step, partial(self._space_at, step))

    @cached_property
    def _spaces(self) -> dict[int, Space]:
        return {}

    def _space_at(self, step: int) -> Space:
        real, shuffled = (run.at(step).embeddings for run in self.runs.values())
        is_final = step == self.recipe.steps
        known = {
            key: {run: scores.at(step) for run, scores in by_run.items()}
            for key, by_run in list(self.known_scores.items())
            if step in by_run["real"].measures
        }
        return Space(
            self.name,
            self.corpus.vocabulary,
            real,
            control=shuffled,
            twin=self.twin if is_final else None,
            source=f"a small model trained on {self.corpus.title}",
            label_sets=tagged_label_sets(self.corpus),
            main_labels=self.main_labels,
            counts=self.corpus.counts,
            umap=self.umap if is_final else None,
            key=self.corpus.hash,
            first_word=1,
            hidden=self.corpus.word_list.hidden,
            known_scores=known,
        )


def as_space(given: Experiment | Space) -> Space:
    """For the few public calls that accept an experiment, which stands for its final state."""
    return given.space() if isinstance(given, Experiment) else given


def run_text(corpus: Corpus, run: RunName, seed: int) -> Ints:
    """The running text that a run trains on."""
    return corpus.ids if run == "real" else corpus.shuffled(seed)


def latest_step(steps: Sequence[int], asked: int | None) -> int:
    """The latest of the steps at or before `asked`, or else the first. None asks for the last."""
    return steps[-1 if asked is None else max(bisect_right(steps, asked) - 1, 0)]


def _score_snapshots(run: Run, labels: LabelSet) -> Scores:
    scores = Scores({}, {})
    for step, snapshot in run.snapshots.items():
        scores.measures[step], scores.probabilities[step] = measure(snapshot.embeddings, labels)
    return scores
