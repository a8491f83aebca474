"""Runs of which only the final figures are kept: other seeds, and the points of a sweep."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Event

from ..arrays import Ints
from ..experiment.recipe import Recipe
from ..experiment.record import RUNS, Outcome, SeedResult
from ..progress import Progress, Report, ignore
from ..text.corpus import Corpus
from ..text.labels import LabelSet
from .recipes import MAX_SEED
from .recorder import Recorder
from .stepper import initial_weights
from .threads import side_by_side


@dataclass(frozen=True)
class Trial:
    text: Callable[[], Ints]
    """Makes the running text when its turn comes, so that many trials need little memory."""
    recipe: Recipe
    seed: int = 0


def run_trials(
    trials: Sequence[Trial], corpus: Corpus, labels: LabelSet | None, stage: str, report: Report
) -> list[Outcome]:
    outcomes: dict[int, Outcome] = {}
    running: dict[int, Recorder] = {}

    def run(place: int, stop: Event) -> None:
        trial = trials[place]
        start = initial_weights(len(corpus.vocabulary), trial.recipe, trial.seed)
        label_sets = [labels] if labels else []
        recorder = running[place] = Recorder(
            trial.text(), trial.recipe, trial.seed, start, label_sets
        )
        recorder.train(stop, [trial.recipe.steps])
        if not stop.is_set():
            outcomes[place] = recorder.outcome()
        del running[place]

    def say_progress() -> None:
        partly = sum(
            it.stepper.steps_taken / it.stepper.recipe.steps for it in running.copy().values()
        )
        report(Progress(stage, min((len(outcomes) + partly) / len(trials), 1)))

    side_by_side([partial(run, place) for place in range(len(trials))], say_progress)
    return [outcomes[place] for place in range(len(trials))]


def other_seeds(
    corpus: Corpus,
    labels: LabelSet | None,
    recipe: Recipe,
    seeds: Sequence[int],
    report: Report = ignore,
) -> list[SeedResult]:
    """The whole experiment again for each seed: new first weights, windows and shuffle."""
    seeds = [seed % (MAX_SEED + 1) for seed in seeds]
    trials = [
        Trial(text, recipe, seed)
        for seed in seeds
        for text in (lambda: corpus.ids, partial(corpus.shuffled, seed))
    ]
    outcomes = iter(run_trials(trials, corpus, labels, f"More seeds of {recipe.name}", report))
    return [SeedResult(seed, {run: next(outcomes) for run in RUNS}) for seed in seeds]
