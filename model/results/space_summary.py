"""A space in figures."""

from dataclasses import dataclass

from ..text.labels import WORD_CLASS, LabelSet, plain_title
from ..vectors.measures import (
    ByMeasure,
    Measures,
    Shares,
    best_neighbours,
    chance,
    neighbours_chance,
)
from ..vectors.space import Space
from ..vectors.table import RunName
from .findings import clearly_above, neighbours_alike
from .numbers import percent
from .readable import Readable

FEW_MEASURED = 200


@dataclass(frozen=True)
class _ClassSize:
    name: str
    words: int
    chance: float
    """The chance level of `neighbours`: the share of the other measured words in this class."""


@dataclass(frozen=True)
class ClassSummary(ByMeasure[dict[RunName, float]], _ClassSize):
    """One class, with each measure in each run."""


@dataclass(frozen=True)
class LabelSummary:
    name: str
    title: str
    source: str
    classes: list[ClassSummary]


@dataclass(frozen=True)
class SpaceSummary(Readable):
    name: str
    finding: str
    source: str
    words: int
    dimensions: int
    control: str
    measured: int
    runs: dict[RunName, Shares]
    """Empty without labels."""
    chance: Shares | None
    labels: LabelSummary | None
    notes: list[str]


def summarise_space(space: Space, labels: LabelSet | None = None) -> SpaceSummary:
    scores = space.scores(labels) if labels else {}
    measures = {run: scored.measures for run, scored in scores.items()}
    on_labels = [*too_few(labels, "are measured"), *labels.notes] if labels else []
    return SpaceSummary(
        space.name,
        _finding(space, labels, measures),
        space.source,
        space.size,
        space.dimensions,
        "the same vectors, dealt to the words at random"
        if space.is_dealt
        else "the same model, trained on the same sentences shuffled",
        len(labels.measured) if labels else 0,
        {run: found.overall for run, found in measures.items()},
        chance(labels) if labels else None,
        summarise_labels(labels, measures) if labels else None,
        [*space.notes, *on_labels],
    )


def map_finding(summary: SpaceSummary) -> str:
    """What the space's map shows, in a sentence without figures."""
    opening = "Chatbots store each word as a list of numbers, called an embedding"
    if summary.labels is None or summary.chance is None:
        return f"{opening}, and this map places each word by its list."
    real, control = (shares.neighbours for shares in summary.runs.values())
    groups = clearly_above(real, max(control, summary.chance.neighbours), summary.measured)
    link, gather = ("and", "gather") if groups else ("but", "do not clearly gather")
    title = "type" if summary.labels.name == WORD_CLASS else plain_title(summary.labels.title)
    return f"{opening}, {link} when we draw these on a map, the words {gather} by {title}."


def summarise_labels(labels: LabelSet, measures: dict[RunName, Measures]) -> LabelSummary:
    def of_class(place: int) -> ClassSummary:
        words = labels.measured[labels.truth == place]
        return ClassSummary.each(
            lambda name: {run: found.by_class(name)[place] for run, found in measures.items()},
            name=labels.classes[place],
            words=len(words),
            chance=neighbours_chance(labels, words, labels.measured),
        )

    classes = [of_class(place) for place in range(len(labels.classes))]
    return LabelSummary(labels.name, labels.title, labels.source, classes)


def too_few(labels: LabelSet, reason: str) -> list[str]:
    """A warning, where one is due."""
    if len(labels.measured) >= FEW_MEASURED:
        return []
    warning = f"Few words {reason} ({len(labels.measured)}), so these figures are rough."
    if (ceiling := best_neighbours(labels)) < 0.95:
        warning += f" With groups this small, the score for neighbours cannot pass {ceiling:.0%}."
    return [warning]


def _finding(space: Space, labels: LabelSet | None, measures: dict[RunName, Measures]) -> str:
    if labels is None:
        return (
            f"“{space.name}” has {space.size:,} words, with {space.dimensions} numbers for each; "
            "there are no labels to measure how it groups them."
        )
    real, control = (found.neighbours for found in measures.values())
    level = chance(labels).neighbours
    groups = clearly_above(real, max(control, level), len(labels.measured))
    opening = "These words group" if groups else "These words do not clearly group"
    return (
        f"{opening} by {plain_title(labels.title)}: {neighbours_alike(real, labels)}, "
        f"against {percent(control)} {space.in_control} and {percent(level)} by chance."
    )
