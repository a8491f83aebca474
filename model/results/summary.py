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
from ..text.labels import MIN_MEASURED_COUNT, WORD_CLASS, LabelSet, class_name, plain_title
from ..vectors.measures import chance
from .findings import clearly_above, neighbours_alike, verdict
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
    """What the map shows at a step of training, in a sentence without figures."""
    is_final = step >= summary.recipe.steps
    if step == 0:
        return (
            "Before a small model starts guessing the next word, as chatbots do, "
            "its map of words is completely random."
        )
    opening = (
        "Just by guessing the next word, as chatbots do, a small model "
        f"{'made' if is_final else 'is making'} this map of words"
    )
    labels, level = summary.labels, summary.chance.neighbours
    if labels is None or level is None:
        return f"{opening}."
    curves = [run.curves["neighbours"] for run in summary.runs.values()]
    step = latest_step(curves[0].steps, step)
    real, shuffled = (curve.values[curve.steps.index(step)] for curve in curves)
    title, words = plain_title(labels.title), summary.corpus.measured
    if not clearly_above(real, level, words):
        return (
            f"{opening}, but they are not {'' if is_final else 'yet '}clearly grouped by {title}."
        )
    if not clearly_above(real, shuffled, words):
        return f"{opening}, which groups them by {title}, but not clearly better than the control."
    return f"{opening} and {'learned' if is_final else 'learning'} to {_skill(labels)}."


def _skill(labels: LabelSummary) -> str:
    """It names the first two types of word only if each of them stands apart in the end."""
    named = labels.classes[:2]
    are_apart = all(clearly_above(row.neighbours["real"], row.chance, row.words) for row in named)
    if labels.name == WORD_CLASS and are_apart:
        return "tell {}s from {}s".format(*(class_name(row.name) for row in named))
    return f"group them by {plain_title(labels.title)}"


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
        is_held_out = "held_out_loss" in runs["real"].curves
        measure = "held_out_loss" if is_held_out else "loss"
        text = "held-out text, which it never trained on," if is_held_out else "its training text"
        real, shuffled = (run.curves[measure].values[-1] for run in runs.values())
        return (
            f"The model's loss on {text} ends at {fixed(real)} with real sentences and "
            f"{fixed(shuffled)} with shuffled ones; there are no labels to say how it groups "
            "the words."
        )
    real, shuffled = (scored.final.neighbours for scored in scores.values())
    level = chance(labels).neighbours
    return (
        f"{verdict(real, shuffled, level, labels)}: {neighbours_alike(real, labels)}, "
        f"against {percent(shuffled)} with the sentences shuffled and {percent(level)} by chance."
    )


def _warnings(experiment: Experiment, labels: LabelSet | None) -> list[str]:
    if labels is None and experiment.corpus.tags:
        return [
            f"Too few words occur {MIN_MEASURED_COUNT} times or more to measure types of word. "
            "A longer text would give measures."
        ]
    if labels is None:
        return []
    return too_few(
        labels, "repeat enough to measure" if labels.name == WORD_CLASS else "are measured"
    )
