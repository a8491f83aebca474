"""Makes what ships in `artifacts/`, with the same code that trains a user's experiment."""

from collections.abc import Callable, Sequence
from functools import partial

from . import nltk_data
from .catalogue import SHIPPED_CORPORA
from .errors import InputError
from .files import ARTIFACTS
from .labels import WORD_CLASS, tagged_label_sets
from .library import SHIPPED
from .prepare import corpus_from_gutenberg
from .progress import Progress, Report
from .recipes import RECIPES
from .store import (
    UMAP,
    corpus_files,
    experiment_files,
    read_experiment,
    shipped_corpus,
    umap_file,
    write_files,
)
from .training import train
from .umap_view import umap_view

CORPUS = "novels"


def rebuild(parts: Sequence[str], report: Report) -> None:
    """The named parts, or all of them."""
    makers: dict[str, Callable[[Report], None]] = {
        "corpora": _corpora,
        **{name: partial(_experiment, name) for name in SHIPPED},
        "umap": _umap,
    }
    if unknown := set(parts) - makers.keys():
        raise InputError(f"There is no part “{min(unknown)}”. Choose from: {', '.join(makers)}.")
    for name, make in makers.items():
        if name in parts or not parts:
            make(report)


def _corpora(report: Report) -> None:
    nltk_data.require(*nltk_data.TAGGER)  # shipped tags are never borrowed ones
    for name, (title, texts) in SHIPPED_CORPORA.items():
        corpus = corpus_from_gutenberg(title, texts, report)
        write_files(ARTIFACTS / "corpora" / name, corpus_files(corpus))


def _experiment(name: str, report: Report) -> None:
    experiment = train(name, shipped_corpus(CORPUS), RECIPES[name], report=report)
    folder = ARTIFACTS / "experiments" / name
    write_files(folder, experiment_files(experiment, CORPUS))
    (folder / UMAP).unlink(missing_ok=True)


def _umap(report: Report) -> None:
    for name in SHIPPED:
        report(Progress(f"UMAP of {name}"))
        folder = ARTIFACTS / "experiments" / name
        experiment = read_experiment(folder)
        points = umap_view(experiment, tagged_label_sets(experiment.corpus)[WORD_CLASS])
        write_files(folder, {UMAP: umap_file(points)})
