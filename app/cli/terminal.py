"""What the command line shows: progress, and the figures of an experiment or a space."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tqdm import tqdm

from ...model.experiment.record import RUNS, RunName, SeedResult
from ...model.progress import Progress, Report
from ...model.results.numbers import duration, fixed, percent
from ...model.results.space_summary import LabelSummary, SpaceSummary
from ...model.results.summary import Summary
from ...model.sentences.summary import SentenceSummary
from ...model.storage.imported import Imported
from ...model.text.labels import class_name
from ...model.text.preview import Preview, TextRead
from ...model.text.text_reading import TextsPreview
from ...model.vectors.measures import MEASURES
from ...model.vectors.preview import VectorPreview
from .output import remark, shown

AnySummary = Summary | SpaceSummary | SentenceSummary
ReportRow = Sequence[str]
"""A name, and then the figures of the real run, its control and chance."""
_BAR = "{desc} {percentage:3.0f}%|{bar:30}|{postfix}"


@contextmanager
def progress_bar() -> Iterator[Report]:
    """A log or a notebook cannot redraw a bar, and gets a line for each stage instead."""
    stage = None
    with tqdm(total=1, bar_format=_BAR, leave=False, disable=None) as bar:

        def show(progress: Progress) -> None:
            nonlocal stage
            if isinstance(progress, TextRead):
                bar.write(f"{shown(preview_lines(progress.preview))}\n")
            if bar.disable and progress.stage != stage:
                remark(stage := progress.stage)
            left = progress.seconds_left
            bar.set_description_str(shown(progress.stage), refresh=False)
            bar.n = progress.share or 0
            bar.set_postfix_str(f"{duration(left)} left" if left else "")

        yield show


def preview_lines(preview: Preview) -> str:
    commonest = ", ".join(f"{each.word} ({each.count:,})" for each in preview.commonest)
    lines = [*(f"{file.name}: {file.how}" for file in preview.files), preview.finding]
    lines += ["It begins:", *(f"  {line}" for line in preview.first_lines)]
    lines += [f"Commonest words: {commonest}"] if commonest else []
    return "\n".join([*lines, *_remarks(preview), *_left_out_lines(preview)])


def _left_out_lines(preview: Preview) -> Iterator[str]:
    if preview.large_share:
        way_back = "" if preview.left_out[0].is_kept else " To keep it, add --keep-all."
        yield f"Check: {preview.large_share}{way_back}"
        for part in preview.largest_left_out:
            yield f"From the {part.what} in {part.file}:"
            yield from (f"  {example}" for example in part.examples)


def vectors_read(preview: VectorPreview) -> str:
    lines = [*(f"{file.name}: {file.how}" for file in preview.files), preview.finding, "It begins:"]
    for row in preview.first_words:
        more = " …" if preview.dimensions > len(row.numbers) else ""
        lines.append(f"  {row.word}  {' '.join(f'{number:g}' for number in row.numbers)}{more}")
    lines += [f"{part.use.capitalize()}: {part.columns}" for part in preview.columns]
    return "\n".join([*lines, *_remarks(preview)])


def texts_read(preview: TextsPreview) -> str:
    lines = [*(f"{file.name}: {file.how}" for file in preview.files), preview.finding, "It begins:"]
    lines += [f"  {text}" for text in preview.first_texts]
    lines += [f"Columns: {', '.join(preview.columns)}"] if preview.columns else []
    lines += [f"Label sets: {', '.join(preview.label_sets)}"] if preview.label_sets else []
    return "\n".join([*lines, *(f"Note: {note}" for note in preview.notes)])


def _remarks(preview: Preview | VectorPreview) -> list[str]:
    notes = [f"Note: {note}" for note in preview.notes]
    return [*notes, *(f"Check: {doubt}" for doubt in preview.warnings)]


def imported_text(imported: Imported, done: str = "Imported") -> str:
    items = "texts" if imported.is_sentences else "words"
    size = f"{imported.words:,} {items}, with {imported.dimensions:,} numbers for each"
    lines = [f"{done} “{imported.name}”: {size}."]
    if imported.corpus is not None:
        lines.append(f"It is an experiment, trained on {imported.corpus}.")
    if imported.label_sets:
        lines.append(f"Label sets: {', '.join(imported.label_sets)}")
    if imported.preview:
        return "\n".join([vectors_read(imported.preview), "", *lines])
    return "\n".join([*lines, *(f"Note: {note}" for note in imported.notes)])


def report_text(summary: AnySummary) -> str:
    if isinstance(summary, SentenceSummary):
        lines = _sentence_lines(summary)
    else:
        lines = (
            _experiment_lines(summary) if isinstance(summary, Summary) else _space_lines(summary)
        )
    return "\n".join([*lines, summary.finding, *(f"Note: {note}" for note in summary.notes)])


def _experiment_lines(summary: Summary) -> list[str]:
    corpus, recipe, chance = summary.corpus, summary.recipe, summary.chance
    real, shuffled = summary.runs.values()
    rows: list[ReportRow] = [("", "real", "shuffled", "chance")]
    rows.append(("loss", fixed(real.loss), fixed(shuffled.loss), fixed(chance.loss)))
    if real.held_out_loss:
        held = (real.held_out_loss, shuffled.held_out_loss, chance.loss)
        rows.append(("held-out loss", *map(fixed, held)))
    lines = [
        f"{summary.name}: {corpus.title}",
        f"{corpus.words:,} words, a vocabulary of {corpus.vocabulary:,}, "
        f"{corpus.measured:,} measured",
        f"Recipe {recipe.name}: {recipe.steps:,} steps, {summary.parameters:,} parameters, "
        f"seed {summary.seed}, {summary.provenance.precision}",
    ]
    if summary.labels:
        lines.append(f"Label set {summary.labels.name}, from {summary.labels.source}")
        rows += _measure_rows(summary, summary.labels)
    return [*lines, "", *_table(rows), "", *_spread(summary.seeds)]


def _space_lines(summary: SpaceSummary) -> list[str]:
    lines = [
        f"{summary.name}: {summary.source}",
        f"{summary.words:,} words of {summary.dimensions:,} numbers, {summary.measured:,} measured",
        f"The control is {summary.control}",
    ]
    if summary.labels:
        lines.append(f"Label set {summary.labels.name}, from {summary.labels.source}")
        rows = [("", "real", "control", "chance"), *_measure_rows(summary, summary.labels)]
        lines += ["", *_table(rows)]
    return [*lines, ""]


def _sentence_lines(summary: SentenceSummary) -> list[str]:
    lines = [
        f"{summary.name}: {summary.source}",
        f"{summary.texts:,} texts of {summary.dimensions:,} numbers, {summary.measured:,} measured",
        f"Model: {summary.model or 'not named'}",
    ]
    if summary.neighbours:
        shares = vars(summary.neighbours)
        rows = [("", *shares), ("neighbours", *(percent(share, 1) for share in shares.values()))]
        lines += [f"Label set {summary.labels}, with {summary.classes} classes", "", *_table(rows)]
    return [*lines, ""]


def _measure_rows(summary: Summary | SpaceSummary, labels: LabelSummary) -> list[ReportRow]:
    def row(name: str, *shares: float | None) -> ReportRow:
        return [name, *(percent(share, 1) for share in shares)]

    real, control, chance = summary.runs["real"], summary.runs["shuffled"], summary.chance
    assert chance
    rows = [row(name, real[name], control[name], chance[name]) for name in MEASURES]
    by_class = []
    for label in labels.classes:
        name = f"  {shown(class_name(label.name))} ({label.words:,})"
        by_class.append(row(name, *label.neighbours.values(), label.chance))
    return [rows[0], *by_class, *rows[1:]]  # the classes go under neighbours, which comes first


def _table(rows: Sequence[ReportRow]) -> list[str]:
    width = max(len(row[0]) for row in rows)
    return [name.ljust(width) + "".join(cell.rjust(10) for cell in cells) for name, *cells in rows]


def _spread(seeds: list[SeedResult]) -> list[str]:
    def span(measure: str, run: RunName) -> str:
        values = [getattr(seed.runs[run], measure) for seed in seeds]
        low, high = (
            fixed(end) if measure == "loss" else percent(end, 1)
            for end in (min(values), max(values))
        )
        return f"{run} {low} to {high}"

    if not seeds:
        return []
    measures = [name for name in ("loss", *MEASURES) if seeds[0].runs["real"][name] is not None]
    spans = [f"  {name}: {', '.join(span(name, run) for run in RUNS)}" for name in measures]
    return [f"Over {len(seeds)} seeds:", *spans, ""]
