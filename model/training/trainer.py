"""Trains an experiment: both runs at once, from the same first weights."""

import platform
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version

from ..experiment.recipe import Recipe
from ..experiment.record import RUNS, Experiment, Provenance, run_text
from ..progress import Report
from ..text.corpus import Corpus
from ..text.labels import WORD_CLASS, LabelSet, tagged_label_sets
from ..vectors.projection import mapped_words
from .live import Watcher
from .recipes import check_seed
from .recorder import Recorder
from .threads import side_by_side


def train(
    name: str,
    corpus: Corpus,
    recipe: Recipe,
    seed: int = 0,
    extra_labels: Sequence[LabelSet] = (),
    report: Report | None = None,
) -> Experiment:
    """Word class and the `extra_labels` are measured along the way. Neither reaches training."""
    check_seed(seed)
    began = time.monotonic()
    word_class = tagged_label_sets(corpus).get(WORD_CLASS)
    label_sets = [word_class, *extra_labels] if word_class else list(extra_labels)
    main = next(iter(label_sets), None)

    recorders = {
        run: Recorder(corpus, run_text(corpus, run, seed), recipe, seed, label_sets) for run in RUNS
    }
    watcher = Watcher(corpus, main, recorders)
    side_by_side(
        [recorder.train for recorder in recorders.values()],
        while_waiting=lambda: report(watcher.look()) if report else None,
    )

    if report:
        report(watcher.look())

    provenance = Provenance(
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        seconds=round(time.monotonic() - began, 1),
        precision=str(recorders["real"].stepper.precision).removeprefix("torch."),
        corpus_hash=corpus.hash,
        labels=" and ".join(labels.source for labels in label_sets) or None,
        versions={"python": platform.python_version()}
        | {name: version(name) for name in ("wordlens", "torch", "numpy", "scikit-learn", "nltk")},
    )
    runs = {run: recorder.run(mapped_words(corpus, main)) for run, recorder in recorders.items()}
    scores = {
        labels.hash: {run: recorder.scores[labels.hash] for run, recorder in recorders.items()}
        for labels in label_sets
    }
    main_labels = main.hash if main else None
    return Experiment(name, corpus, recipe, seed, provenance, runs, scores, main_labels=main_labels)
