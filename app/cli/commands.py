"""What each command of `arguments.py` does."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from pydantic_core import to_json

from ...model.errors import InputError, StorageError, WordlensError
from ...model.progress import Report
from ...model.results.summary import summarise
from ...model.storage.library import Library
from ...model.text.documents import read_documents
from ...model.text.label_file import read_label_table
from ...model.training.request import TrainingRequest
from ..settings import Settings
from .terminal import progress_bar, report_text


def serve(options: Namespace) -> None:
    from .server import run

    settings = Settings(
        home=options.home,
        host=options.host or ("0.0.0.0" if options.classroom else "127.0.0.1"),
        port=options.port,
        public_url=options.public_url,
        allowed_hosts=tuple(options.allow_host),
        classroom=options.classroom,
        models=tuple(options.model),
        device=options.device,
    )
    run(settings, open_browser=not options.no_browser)


def train(options: Namespace) -> None:
    library = Library(options.home)
    if options.files and options.corpus:
        raise InputError("Give either files or --corpus, not both.")
    request = TrainingRequest.checked(
        library,
        name=options.name,
        text=read_documents(*options.files) or options.corpus or "novels",
        recipe=options.recipe,
        steps=options.steps,
        dim=options.dim,
        seed=options.seed,
        seeds=options.seeds,
        labels=read_documents(options.labels)[0] if options.labels else None,
    )
    with progress_bar() as bar:
        saved = request.carry_out(library, bar)

    experiment = library.open(saved.name)
    main, own = library.labels(experiment), library.labels(experiment, saved.labels)
    print(report_text(summarise(experiment, main)))
    if main and own and own.hash != main.hash:
        print(f"\n{report_text(summarise(experiment, own))}")


def report(options: Namespace) -> None:
    library = Library(options.home)
    experiment = library.open(options.name)
    summary = summarise(experiment, library.labels(experiment, options.label_set))
    print(
        to_json(summary, indent=2, ensure_ascii=True).decode()
        if options.json
        else report_text(summary)
    )


def label(options: Namespace) -> None:
    library = Library(options.home)
    experiment = library.open(options.name)
    added = library.add_labels(experiment.corpus, read_label_table(*read_documents(options.file)))
    print(report_text(summarise(experiment, added)))


def export(options: Namespace) -> None:
    from ..rendering.exports import export_files

    library = Library(options.home)
    experiment = library.open(options.name)
    labels = library.labels(experiment, options.label_set)
    try:
        options.out.mkdir(parents=True, exist_ok=True)
        for name, content in export_files(experiment, labels, options.format, options.run).items():
            (options.out / name).write_bytes(content)
            print(options.out / name)
    except OSError as error:
        raise StorageError(f"Cannot write to “{options.out}”: {error.strerror}.") from error


def fetch(options: Namespace) -> int:
    from ...model.lab.model_files import DEFAULT_MODEL
    from ...model.text import nltk_data
    from ..jobs.lab_answers import fetch_model

    def nltk(report: Report) -> None:
        nltk_data.require(*nltk_data.TAGGER, *nltk_data.TEXTS)

    names = [] if options.no_models else options.models or [DEFAULT_MODEL]
    wanted: dict[str, Callable[[Report], object]] = {"NLTK's data": nltk}
    wanted |= {name: partial(fetch_model, name) for name in names}
    failures = 0
    for name, get in wanted.items():
        try:
            with progress_bar() as bar:
                get(bar)
            print(f"{name}: ready")
        except WordlensError as error:  # one that cannot be had does not stop the others
            print(f"wordlens: {error}", file=sys.stderr)
            failures += 1
    return min(failures, 1)


def check(options: Namespace) -> int:
    from .readiness import check_readiness

    findings = list(check_readiness(Library(options.home), options.port))
    for it in findings:
        print(f"{'ok' if it.passed else 'FIX' if it.essential else 'note':5}{it.text}")
    if any(it.essential and not it.passed for it in findings):
        print("\nNot ready: mend what is marked FIX.")
        return 1
    limits = "" if all(it.passed for it in findings) else ", with the limits noted"
    print(f"\nReady for an offline lesson{limits}. Start it with: wordlens serve --classroom")
    return 0


def rebuild(options: Namespace) -> None:
    from ...model.rebuild import rebuild as rebuild_parts

    with progress_bar() as bar:
        rebuild_parts(options.parts, bar)
