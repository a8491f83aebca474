"""Makes what ships in `artifacts/`, with the same code that trains a user's experiment."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from .errors import InputError
from .evidence.cheats import run_cheats
from .evidence.checks import check_steps
from .evidence.records import Seeds
from .evidence.sweeps import run_sweeps
from .experiment.map_frames import umap_view
from .experiment.record import Experiment
from .lab.files.catalogue import DEFAULT_MODEL
from .lab.files.downloads import download
from .lab.stored import store_examples
from .lab.tokenizing.shipped_tokenizer import RECORD, Merges
from .progress import Progress, Report
from .shipping.everyday import everyday_space
from .shipping.melville import melville_space
from .shipping.school_facts import school_facts
from .storage.atomic_files import ARTIFACTS
from .storage.experiment_format import (
    SECOND_SEED,
    UMAP,
    corpus_files,
    experiment_files,
    read_experiment,
    second_seed_file,
    shipped_corpus,
    umap_file,
    write_files,
)
from .storage.library import DEFAULT_EXPERIMENT, SCHOOL_FACTS, SHIPPED
from .storage.shipped import write_shipped
from .storage.space_format import read_space, write_space
from .text import nltk_data
from .text.labels import WORD_CLASS, LabelSet, tagged_label_sets
from .text.named_corpora import SHIPPED_CORPORA
from .training.preparation import corpus_from_gutenberg
from .training.recipes import RECIPES
from .training.trainer import train
from .training.trials import RunPlan, final_embeddings, other_seeds
from .vectors.measures import chance
from .vectors.space import Space
from .vectors.umap_layout import umap_layout

CORPUS = "novels"
SEEDS = 5
EVIDENCE = ("checks", "cheats", "sweeps", "seeds")


def rebuild(parts: Sequence[str], report: Report) -> None:
    """The named parts, or all of them."""
    makers: dict[str, Callable[[Report], None]] = {
        "corpora": _corpora,
        **{name: partial(_experiment, name) for name in SHIPPED},
        "umap": _umap,
        "twins": _second_seeds,
        "everyday": partial(_space, everyday_space),
        "melville": partial(_space, melville_space),
        SCHOOL_FACTS: _school_facts,
        "checks": _checks,
        "cheats": _cheats,
        "sweeps": _sweeps,
        **{f"seeds-{name}": partial(_seeds, name) for name in RECIPES},
        "tokenizer": _tokenizer,
        "lab": store_examples,
    }
    if unknown := set(parts) - {*makers, "evidence"}:
        offered = ", ".join([*makers, "evidence"])
        raise InputError(f"There is no part “{min(unknown)}”. Choose from: {offered}.")
    for name, make in makers.items():
        if not parts or name in parts or ("evidence" in parts and name.startswith(EVIDENCE)):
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
        points = umap_view(_shipped(name), _word_class())
        write_files(ARTIFACTS / "experiments" / name, {UMAP: umap_file(points)})


def _second_seeds(report: Report) -> None:
    corpus, experiments = shipped_corpus(CORPUS), [_shipped(name) for name in SHIPPED]
    trials = [RunPlan(lambda: corpus.ids, first.recipe, first.seed + 1) for first in experiments]
    tables = final_embeddings(trials, corpus, "Training each experiment from a second seed", report)
    for name, table in zip(SHIPPED, tables, strict=True):
        write_files(ARTIFACTS / "experiments" / name, {SECOND_SEED: second_seed_file(table)})


def _space(make: Callable[[Report], Space], report: Report) -> None:
    """Writes a space with all that serving it would otherwise have to compute."""
    space = make(report)
    folder = ARTIFACTS / "spaces" / space.name
    # Measured on the rounded numbers, since those are what a reader gets.
    write_space(folder, space, compact=True)
    rounded = read_space(folder)
    for labels in rounded.label_sets.values():
        report(Progress(f"Measuring {space.name} by {labels.title}"))
        rounded.scores(labels)
    report(Progress(f"UMAP of {space.name}"))
    write_space(folder, replace(rounded, umap=umap_layout(rounded)), compact=True)


def _school_facts(report: Report) -> None:
    write_space(ARTIFACTS / "spaces" / SCHOOL_FACTS, school_facts(report))


def _tokenizer(report: Report) -> None:
    """GPT-2's merges, from which the Tokens view makes its tokenizer."""
    report(Progress("GPT-2's tokenizer"))
    _version, *lines = (download(DEFAULT_MODEL) / "merges.txt").read_text("utf-8").splitlines()
    write_shipped(RECORD, Merges("\n".join(lines)))


def _checks(report: Report) -> None:
    for name in SHIPPED:
        for step in check_steps(_shipped(name), _word_class()):
            if isinstance(step, Progress):
                report(step)
            else:
                write_shipped(f"evidence/checks-{name}", step)


def _cheats(report: Report) -> None:
    report(Progress("Four ways to cheat"))
    write_shipped("evidence/cheats", run_cheats(_shipped(DEFAULT_EXPERIMENT), _word_class()))


def _sweeps(report: Report) -> None:
    write_shipped(
        "evidence/sweeps",
        run_sweeps(shipped_corpus(CORPUS), _word_class(), RECIPES["quick"], report),
    )


def _seeds(name: str, report: Report) -> None:
    corpus, labels = shipped_corpus(CORPUS), _word_class()
    results = other_seeds(corpus, labels, RECIPES[name], range(SEEDS), report)
    seeds = Seeds(name, len(labels.measured), chance(labels), results, corpus.title)
    write_shipped(f"evidence/seeds-{name}", seeds)


def _shipped(name: str) -> Experiment:
    return read_experiment(ARTIFACTS / "experiments" / name)


def _word_class() -> LabelSet:
    return tagged_label_sets(shipped_corpus(CORPUS))[WORD_CLASS]
