"""An experiment in figures."""

from dataclasses import dataclass, field

from ..experiment.curves import ChanceLevels, Curve, chance_levels, curves_of
from ..experiment.recipe import Recipe
from ..experiment.record import (
    Experiment,
    Outcome,
    Provenance,
    RunName,
    Scores,
    SeedResult,
    latest_step,
)
from ..text.labels import MIN_MEASURED_COUNT, WORD_CLASS, LabelSet
from ..vectors.measures import chance
from .findings import verdict
from .numbers import fixed, percent
from .readable import Readable
from .space_summary import LabelSummary, summarise_labels, too_few


@dataclass(frozen=True)
class CorpusSummary:
    title: str
    sentences: int
    words: int
    vocabulary: int
    measured: int


@dataclass(frozen=True)
class RunSummary(Outcome):
    variance: float
    curves: dict[str, Curve] = field(repr=False)
    """For each of `loss`, `held_out_loss` and the measures that was recorded."""


@dataclass(frozen=True)
class Summary(Readable):
    name: str
    finding: str
    corpus: CorpusSummary
    parameters: int
    chance: ChanceLevels
    runs: dict[RunName, RunSummary]
    labels: LabelSummary | None
    recipe: Recipe
    seed: int
    stored_steps: list[int]
    provenance: Provenance
    notes: list[str]
    seeds: list[SeedResult]
    """Every seed's final figures, this one's first. Empty if only one was trained."""


def summarise(experiment: Experiment, labels: LabelSet | None) -> Summary:
    corpus = experiment.corpus
    scores = experiment.scores(labels) if labels else {}
    outcomes, runs = {}, {}
    for name, run in experiment.runs.items():
        history, measures = run.history, scores[name].measures if scores else None
        outcomes[name] = Outcome.of(history.loss, history.held_out_loss, scores.get(name))
        curves = curves_of(history.steps, history.loss, history.held_out_loss, measures)
        runs[name] = RunSummary(**vars(outcomes[name]), variance=history.variance, curves=curves)
    return Summary(
        experiment.name,
        _finding(runs, scores, labels),
        CorpusSummary(
            corpus.title,
            len(corpus.starts) - 1,
            len(corpus.ids),
            len(corpus.vocabulary),
            len(labels.measured) if labels else 0,
        ),
        experiment.parameters,
        chance_levels(corpus, labels),
        runs,
        summarise_labels(labels, {run: scored.final for run, scored in scores.items()})
        if labels
        else None,
        experiment.recipe,
        experiment.seed,
        experiment.stored_steps,
        experiment.provenance,
        [*_warnings(experiment, labels), *corpus.notes, *(labels.notes if labels else ())],
        _seeds(experiment, labels, outcomes),
    )


def finding_at(summary: Summary, step: int) -> str:
    """The finding as it stood at a step of training, or at the latest one measured before it."""
    last = summary.recipe.steps
    if step >= last:
        return summary.finding
    measure = "neighbours" if summary.labels else _headline_loss(summary.runs)
    curves = [run.curves[measure] for run in summary.runs.values()]
    step = latest_step(curves[0].steps, step)
    real, shuffled = (curve.values[curve.steps.index(step)] for curve in curves)
    if summary.labels:
        said = _of_neighbours(real, shuffled, summary.chance.neighbours)
    else:
        said = _of_loss(measure, "is", real, shuffled)
    return f"At step {step:,} of {last:,}, {said}."


def _seeds(
    experiment: Experiment, labels: LabelSet | None, own: dict[RunName, Outcome]
) -> list[SeedResult]:
    # The other seeds kept only their figures, which are those of the main label set.
    measured_on = experiment.main_labels if experiment.provenance.labels else None
    if not experiment.other_seeds or (labels and labels.hash != measured_on):
        return []
    return [SeedResult(experiment.seed, own), *experiment.other_seeds]


def _finding(
    runs: dict[RunName, RunSummary], scores: dict[RunName, Scores], labels: LabelSet | None
) -> str:
    if labels is None:
        measure = _headline_loss(runs)
        real, shuffled = (run.curves[measure].values[-1] for run in runs.values())
        said = _of_loss(measure, "ends at", real, shuffled)
        return f"{said[0].upper()}{said[1:]}."
    real, shuffled = (scored.final.neighbours for scored in scores.values())
    level = chance(labels).neighbours
    return f"{verdict(real, shuffled, level, labels)}: {_of_neighbours(real, shuffled, level)}."


def _headline_loss(runs: dict[RunName, RunSummary]) -> str:
    return "held_out_loss" if "held_out_loss" in runs["real"].curves else "loss"


def _of_loss(measure: str, verb: str, real: float, shuffled: float) -> str:
    text = "held-out text, which it never trained on," if measure != "loss" else "its training text"
    return (
        f"the model's loss on {text} {verb} {fixed(real)} with real sentences and "
        f"{fixed(shuffled)} with shuffled ones; there are no labels to say how it groups the words"
    )


def _of_neighbours(real: float, shuffled: float, level: float | None) -> str:
    return (
        f"{percent(real)} of a word's neighbours share its class, against {percent(shuffled)} "
        f"with the sentences shuffled and {percent(level)} by chance"
    )


def _warnings(experiment: Experiment, labels: LabelSet | None) -> list[str]:
    if labels is None and experiment.corpus.tags:
        return [
            f"Too few words occur {MIN_MEASURED_COUNT} times or more to measure word classes. "
            "A longer text would give measures."
        ]
    if labels is None:
        return []
    return too_few(
        labels, "repeat enough to measure" if labels.name == WORD_CLASS else "are measured"
    )
