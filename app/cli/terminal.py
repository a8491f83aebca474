"""What the command line shows: progress, and an experiment's figures."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from ...model.experiment.record import RUNS, RunName, SeedResult
from ...model.progress import Progress, Report
from ...model.results.numbers import duration, fixed, percent
from ...model.results.summary import Summary
from ...model.text.labels import class_name


@contextmanager
def progress_bar() -> Iterator[Report]:
    with tqdm(
        total=1, bar_format="{desc} {percentage:3.0f}%|{bar:30}|{postfix}", leave=False
    ) as bar:

        def show(progress: Progress) -> None:
            left = progress.seconds_left
            bar.set_description_str(progress.stage, refresh=False)
            bar.n = progress.share or 0
            bar.set_postfix_str(f"{duration(left)} left" if left else "")

        yield show


def report_text(summary: Summary) -> str:
    corpus, recipe, chance = summary.corpus, summary.recipe, summary.chance
    real, shuffled = summary.runs.values()
    rows = [("", "real", "shuffled", "chance")]
    rows.append(("loss", fixed(real.loss), fixed(shuffled.loss), fixed(chance.loss)))
    if real.held_out_loss:
        held = (real.held_out_loss, shuffled.held_out_loss, chance.loss)
        rows.append(("held-out loss", fixed(held[0]), fixed(held[1]), fixed(held[2])))

    def add_shares(
        name: str, first: float | None, second: float | None, level: float | None
    ) -> None:
        rows.append((name, percent(first, 1), percent(second, 1), percent(level, 1)))

    lines = [
        f"{summary.name}: {corpus.title}",
        f"{corpus.words:,} words, a vocabulary of {corpus.vocabulary:,}, "
        f"{corpus.measured:,} measured",
        f"Recipe {recipe.name}: {recipe.steps:,} steps, {summary.parameters:,} parameters, "
        f"seed {summary.seed}, {summary.provenance.precision}",
    ]
    if summary.labels:
        lines.append(f"Label set {summary.labels.name}, from {summary.labels.source}")
        add_shares("neighbours", real.neighbours, shuffled.neighbours, chance.neighbours)
        for it in summary.labels.classes:
            name = f"  {class_name(it.name)} ({it.words:,})"
            add_shares(name, it.neighbours["real"], it.neighbours["shuffled"], it.chance)
        add_shares("probe", real.probe, shuffled.probe, chance.probe)
    width = max(len(row[0]) for row in rows)
    table = [name.ljust(width) + "".join(cell.rjust(10) for cell in cells) for name, *cells in rows]
    notes = [f"Note: {note}" for note in summary.notes]
    return "\n".join([*lines, "", *table, "", *_spread(summary.seeds), summary.finding, *notes])


def _spread(seeds: list[SeedResult]) -> list[str]:
    def span(measure: str, run: RunName) -> str:
        values = [getattr(seed.runs[run], measure) for seed in seeds]
        low, high = (
            fixed(it) if measure == "loss" else percent(it, 1) for it in (min(values), max(values))
        )
        return f"{run} {low} to {high}"

    if not seeds:
        return []
    measures = (
        ["loss", "neighbours", "probe"] if seeds[0].runs["real"].probe is not None else ["loss"]
    )
    spans = [f"  {it}: {', '.join(span(it, run) for run in RUNS)}" for it in measures]
    return [f"Over {len(seeds)} seeds:", *spans, ""]
