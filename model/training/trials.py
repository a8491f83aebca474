"""Training runs of which only the end is kept: other seeds, and the points of a sweep."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import TypeVar

from ..arrays import Floats, Ints
from ..experiment.recipe import Recipe
from ..experiment.record import RUNS, Outcome, RunName, SeedResult, run_text
from ..progress import Progress, Report, ignore
from ..text.corpus import Corpus
from ..text.labels import LabelSet
from .recipes import MAX_SEED
from .recorder import Recorder
from .threads import side_by_side

EndState = TypeVar("EndState")


@dataclass(frozen=True)
class RunPlan:
    text: Callable[[], Ints]
    """Makes the running text when its turn comes, so that many trials need little memory."""
    recipe: Recipe
    seed: int = 0


def final_outcomes(
    experiments: Sequence[Mapping[RunName, RunPlan]],
    corpus: Corpus,
    labels: LabelSet | None,
    stage: str,
    report: Report,
) -> list[dict[RunName, Outcome]]:
    trials = [trial for runs in experiments for trial in runs.values()]
    ends = iter(_run(trials, corpus, [labels] if labels else [], stage, report, Recorder.outcome))
    return [{run: next(ends) for run in runs} for runs in experiments]


def final_embeddings(
    trials: Sequence[RunPlan], corpus: Corpus, stage: str, report: Report
) -> list[Floats]:
    """Each trial's (V, D) table, with the unknown token in row 0."""
    return _run(trials, corpus, [], stage, report, lambda recorder: recorder.embeddings)


def _run(
    trials: Sequence[RunPlan],
    corpus: Corpus,
    label_sets: Sequence[LabelSet],
    stage: str,
    report: Report,
    keep: Callable[[Recorder], EndState],
) -> list[EndState]:
    finished: dict[int, EndState] = {}
    running: dict[int, Recorder] = {}

    def run(place: int, stop: Event) -> None:
        trial = trials[place]
        recorder = Recorder(corpus, trial.text(), trial.recipe, trial.seed, label_sets)
        running[place] = recorder
        recorder.train(stop, [trial.recipe.steps])
        if not stop.is_set():
            finished[place] = keep(recorder)
        del running[place]

    def say_progress() -> None:
        partly = sum(
            recorder.stepper.steps_taken / recorder.stepper.recipe.steps
            for recorder in running.copy().values()
        )
        report(Progress(stage, min((len(finished) + partly) / len(trials), 1)))

    side_by_side([partial(run, place) for place in range(len(trials))], say_progress)
    return [finished[place] for place in range(len(trials))]


def other_seeds(
    corpus: Corpus,
    labels: LabelSet | None,
    recipe: Recipe,
    seeds: Sequence[int],
    report: Report = ignore,
) -> list[SeedResult]:
    """The whole experiment again for each seed: new first weights, windows and shuffle."""
    seeds = [seed % (MAX_SEED + 1) for seed in seeds]
    plans = [
        {run: RunPlan(partial(run_text, corpus, run, seed), recipe, seed) for run in RUNS}
        for seed in seeds
    ]
    outcomes = final_outcomes(plans, corpus, labels, f"More seeds of {recipe.name}", report)
    return list(map(SeedResult, seeds, outcomes))
