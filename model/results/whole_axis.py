"""Every word of an experiment along an axis, with the groups read as its model reads text."""

from dataclasses import dataclass

from ..errors import InputError, blaming
from ..experiment.record import Experiment, RunName
from ..text.corpus import Corpus
from ..text.labels import LabelSet
from ..text.tokens import words_of
from ..text.user_input import read_sentence
from .axis import GROUP_LIMIT, axis_cosines, ends_finding, furthest
from .words import Neighbour


@dataclass(frozen=True)
class AxisInRun:
    cosines: list[float]
    """With the axis, for every word of the vocabulary."""
    ends: tuple[list[Neighbour], list[Neighbour]]
    """The words furthest toward each group, leaving out the groups themselves."""


@dataclass(frozen=True)
class Axis:
    finding: str
    groups: tuple[list[str], list[str]]
    dropped: list[str]
    words: list[str]
    runs: dict[RunName, AxisInRun]


def lay_along(experiment: Experiment, labels: LabelSet | None, start: str, end: str) -> Axis:
    """The axis is the difference between the two groups' mean directions."""
    space = experiment.space()
    with blaming("start"):
        first, lost = _group(start, experiment.corpus)
    with blaming("end"):
        second, also_lost = _group(end, experiment.corpus)
    runs = {}
    for run, table in space.runs.items():
        cosines = axis_cosines(table, first, second)
        ends = furthest(cosines, space, labels, [*first, *second])
        runs[run] = AxisInRun(cosines.astype(float).round(3).tolist(), ends)
    groups = [space.words[it] for it in first], [space.words[it] for it in second]
    finding = ends_finding(space, second, {run: it.ends for run, it in runs.items()})
    return Axis(finding, groups, lost + also_lost, space.words, runs)


def _group(text: str, corpus: Corpus) -> tuple[list[int], list[str]]:
    """The group's known words, and whatever else was typed."""
    if not text.strip():
        raise InputError("Type some words in both groups.")
    if (count := len(words_of(text))) > GROUP_LIMIT:
        raise InputError(f"A group may have {GROUP_LIMIT} words, and one here has {count:,}.")
    typed = read_sentence(text.replace(",", " "), corpus, GROUP_LIMIT)
    unknown = [token.text for token in typed.tokens if not token.known]
    if not any(typed.ids):
        raise InputError(f"None of “{' '.join(unknown)[:80]}” is in this vocabulary.")
    return [word for word in dict.fromkeys(typed.ids) if word], unknown + typed.dropped
