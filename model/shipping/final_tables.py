"""Runs of which only the final embeddings are kept."""

from collections.abc import Sequence
from functools import partial
from threading import Event

from ..arrays import Floats
from ..progress import Progress, Report
from ..text.corpus import Corpus
from ..training.recorder import Recorder
from ..training.stepper import initial_weights
from ..training.threads import side_by_side
from ..training.trials import Trial


def final_tables(
    trials: Sequence[Trial], corpus: Corpus, stage: str, report: Report
) -> list[Floats]:
    """Each trial's (V, D) table, with the unknown token in row 0."""
    words = len(corpus.vocabulary)
    recorders = [
        Recorder(it.text(), it.recipe, it.seed, initial_weights(words, it.recipe, it.seed))
        for it in trials
    ]
    steps = sum(trial.recipe.steps for trial in trials)

    def say_progress() -> None:
        report(Progress(stage, sum(it.stepper.steps_taken for it in recorders) / steps))

    side_by_side([partial(_to_the_end, recorder) for recorder in recorders], say_progress)
    return [recorder.embeddings for recorder in recorders]


def _to_the_end(recorder: Recorder, stop: Event) -> None:
    recorder.train(stop, [recorder.stepper.recipe.steps])
