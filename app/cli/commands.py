"""What each command of `arguments.py` does."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from shlex import quote

from pydantic_core import to_json

from ...model.errors import ConflictError, InputError, WordlensError
from ...model.lab.chat.twins import SIZE, TWINS
from ...model.lab.files.catalogue import DEFAULT_MODEL, DEFAULT_SENTENCE_MODEL
from ...model.lab.files.downloads import fetch_model
from ...model.progress import Report
from ...model.results.space_summary import summarise_space
from ...model.results.summary import summarise
from ...model.sentences.embedding import EmbedRequest, name_stored_model, naming, sentences_of
from ...model.sentences.layout import lacks_layout, store_layout
from ...model.sentences.summary import summarise_texts
from ...model.storage import sharing
from ...model.storage.atomic_files import write_export
from ...model.storage.bundle_archive import check_bundle, is_bundle
from ...model.storage.importing import ImportRequest
from ...model.storage.library import Library
from ...model.text.documents import text_files
from ...model.text.label_file import LabelTable, read_label_table
from ...model.text.labels import LabelSet
from ...model.training.recipes import choose_recipe
from ...model.training.request import TrainingRequest, preview_text
from ...model.vectors.file_opening import UserFile
from ..settings import Settings
from .output import remark, say
from .terminal import (
    AnySummary,
    imported_text,
    preview_lines,
    progress_bar,
    report_text,
    texts_read,
    vectors_read,
)


def serve(options: Namespace) -> None:
    from .server import run

    settings = Settings(
        home=options.home,
        host=(options.host or ("0.0.0.0" if options.classroom else "127.0.0.1")).strip("[]"),
        port=options.port,
        public_url=options.public_url,
        allowed_hosts=tuple(options.allow_host),
        classroom=options.classroom,
        models=tuple(options.model),
        device=options.device,
        uncensored=options.uncensored,
    )
    run(settings, open_browser=not options.no_browser)


def train(options: Namespace) -> None:
    library = Library(options.home)
    if options.files and options.corpus:
        raise InputError("Give either files or --corpus, not both.")
    files = text_files(*options.files, encoding=options.encoding, keep_all=options.keep_all)
    text = files or options.corpus or "novels"
    if options.preview:
        with progress_bar() as bar:
            preview = preview_text(text, bar)
        say(preview_lines(preview))
        if preview.refusal:
            raise InputError(preview.refusal)
        return
    recipe = choose_recipe(options.recipe, options.steps, options.dim)
    labels = _label_table(options.labels, options.labels_encoding) if options.labels else None
    request = TrainingRequest(options.name, text, recipe, options.seed, labels, options.seeds)
    with progress_bar() as bar:
        saved = request.checked(library).carry_out(library, bar)
    remark(f"Saved as “{saved.name}”.")  # the figures take a moment more

    experiment = library.open(saved.name)
    main, own = library.labels(experiment), library.labels(experiment, saved.labels)
    say(report_text(summarise(experiment, main)))
    if main and own and own.hash != main.hash:
        say(f"\n{report_text(summarise(experiment, own))}")


def import_(options: Namespace) -> None:
    library, file = Library(options.home), UserFile.of(options.file)
    metadata = UserFile.of(options.metadata) if options.metadata else None
    model = partial(naming, options.model, "cpu") if options.model else None
    request = ImportRequest(
        file, metadata, options.limit, options.encoding, "", options.column, model
    )
    if options.preview:
        with progress_bar() as bar:
            preview = request.preview(bar)
        say(vectors_read(preview))
        return
    name = _own_name(library, file) if options.name is None else options.name
    with progress_bar() as bar:
        imported = request.checked(library, name).carry_out(library, bar)
    say(imported_text(imported))
    if imported.is_sentences and not sentences_of(library.space(imported.name)).model:
        say(f"To search it by meaning, run: wordlens name-model {quote(imported.name)} MODEL")


def embed(options: Namespace) -> None:
    library, [file] = Library(options.home), text_files(options.file, encoding=options.encoding)
    model = options.model or DEFAULT_SENTENCE_MODEL
    request = EmbedRequest(file, options.column, options.read_as, model, options.device)
    if options.preview:
        return say(texts_read(request.preview()))
    with progress_bar() as bar:
        embedded = request.checked(library, options.name).carry_out(library, bar)
    say(imported_text(embedded, "Embedded"))


def name_model(options: Namespace) -> None:
    with progress_bar() as bar:
        named = name_stored_model(Library(options.home), options.name, options.model, "cpu", bar)
    say(f"That model made the vectors of “{named.name}”, which can now be searched by meaning.")


def _own_name(library: Library, file: UserFile) -> str:
    if file.path.exists() and not is_bundle(file):
        raise InputError(f"Give --name, to say what the space from “{file.name}” is called.")
    try:
        return library.free_space_name(check_bundle(file).name)
    except ConflictError as error:
        raise ConflictError(f"{error} Give the bundle another name with --name.") from error


def report(options: Namespace) -> None:
    library = Library(options.home)
    labels = library.labels(space := library.space(options.name), options.label_set)
    if space.sentences and labels and lacks_layout(space):  # which brings the shuffled control
        with progress_bar() as bar:
            store_layout(library, space.name, library.identity(space.name), "cpu", bar)
    summary = _summary(library, options.name, labels)
    say(
        to_json(summary, indent=2, ensure_ascii=True).decode()
        if options.json
        else report_text(summary)
    )


def label(options: Namespace) -> None:
    library = Library(options.home)
    space = library.space(options.name)
    added = library.add_labels(space, _label_table(options.file, options.encoding))
    say(report_text(_summary(library, options.name, added)))


def share(options: Namespace) -> None:
    work = sharing.share(Library(options.home), options.name, options.label_set, not options.stop)
    if work.shared:
        say(f"You have shared {work.title}. Every visitor can see {work.shows}.")
    else:
        say(f"Only you can see {work.title}.")


def export(options: Namespace) -> None:
    from ..rendering.exports import streamed_files

    library = Library(options.home)
    library.space(options.name)  # a wrong name is the first thing to hear of
    if options.format == "site":
        return _export_site(library, options)
    if options.with_lines:
        raise InputError("Only a site takes --with-lines.")
    if options.format == "figures" and not options.uncensored:
        library = library.censored
    files = streamed_files(library, options.name, options.label_set, options.format, options.run)
    write_export(options.out, files)
    for name in files:
        say(str(options.out / name))
    if options.format == "bundle" and (experiment := library.trained(options.name)):
        remark(f"It holds the whole text of {experiment.corpus.title}, for anyone who gets it.")


def _export_site(library: Library, options: Namespace) -> None:
    from ..site_export.folder import check_folder, write_site
    from ..site_export.site import make_site
    from .unserved import unserved

    if options.label_set or options.run != "real":
        raise InputError("A site holds both runs and every label set, so choose neither.")
    check_folder(options.out, ["index.html"])  # better known before the work
    with unserved(library, options.uncensored) as (services, loop), progress_bar() as bar:
        site = loop.call(make_site, services, options.name, bar, options.with_lines)
    write_site(options.out, site.files)
    say(str(options.out / "index.html"))
    size = sum(map(len, site.files.values()))
    remark(f"{len(site.files):,} files, {size / 1e6:.0f} MB. Put the folder on any web host.")
    if site.texts:
        remark(f"It publishes lines of {', and of '.join(site.texts)}.")
    for title in site.unquoted:
        remark(f"It publishes the words of {title}, but no lines. To add them, use --with-lines.")
    for lesson in site.own_lessons:
        said = f"is left out. {lesson.broken}" if lesson.broken else "is in it, with its answers."
        remark(" ".join([f"Your lesson {lesson.file} {said}", *lesson.warnings]))


def _label_table(path: Path, encoding: str | None) -> LabelTable:
    return read_label_table(text_files(path, encoding=encoding)[0].decoded())


def _summary(library: Library, name: str, labels: LabelSet | None) -> AnySummary:
    if experiment := library.trained(name):
        return summarise(experiment, labels)
    space = library.space(name)
    return (summarise_texts if space.sentences else summarise_space)(space, labels)


def fetch(options: Namespace) -> int:
    from ...model.text import nltk_data

    def nltk(report: Report) -> None:
        nltk_data.require(*nltk_data.TAGGER, *nltk_data.TEXTS)

    names = [] if options.no_models else options.models or [DEFAULT_MODEL, DEFAULT_SENTENCE_MODEL]
    names = [*names, *(TWINS[SIZE.default] if options.chat else ())]
    wanted: dict[str, Callable[[Report], object]] = {"NLTK's data": nltk}
    wanted |= {name: partial(fetch_model, name) for name in names}
    failures = 0
    for name, get in wanted.items():
        try:
            with progress_bar() as bar:
                get(bar)
            say(f"{name}: ready")
        except WordlensError as error:  # one that cannot be had does not stop the others
            remark(f"wordlens: {error}")
            failures += 1
    return min(failures, 1)


def check(options: Namespace) -> int:
    from .readiness import check_readiness

    findings = list(check_readiness(Library(options.home), options.port))
    for finding in findings:
        say(f"{'ok' if finding.passed else 'FIX' if finding.essential else 'note':5}{finding.text}")
    if any(finding.essential and not finding.passed for finding in findings):
        say("\nNot ready: mend what is marked FIX.")
        return 1
    limits = "" if all(finding.passed for finding in findings) else ", with the limits noted"
    say(f"\nReady for an offline lesson{limits}. Start it with: wordlens serve --classroom")
    return 0


def rebuild(options: Namespace) -> None:
    from ...model.rebuild import rebuild as rebuild_parts

    with progress_bar() as bar:
        rebuild_parts(options.parts, bar)
