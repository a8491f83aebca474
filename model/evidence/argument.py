"""The whole argument: the claim, each doubt about it, and what the measurements say."""

from dataclasses import dataclass
from typing import Literal

from ..experiment.record import Experiment
from ..results.summary import summarise
from ..storage.library import SHIPPED
from ..storage.shipped import read_shipped
from ..text.labels import WORD_CLASS, LabelSet
from ..training.recipes import RECIPES
from ..vectors.measures import chance
from . import verdicts
from .records import Cheats, Checks, Seeds, Sweeps
from .verdicts import Verdict

DoubtName = Literal["cheats", "luck", "frequency", "size", "order", "counting", "directions"]

QUESTIONS: dict[DoubtName, str] = {
    "cheats": "Can a demonstration like this be faked?",
    "luck": "Is it luck?",
    "frequency": "Is it just frequency?",
    "size": "Does it take a big model, or a big text?",
    "order": "How much word order is needed?",
    "counting": "Does it need a neural network?",
    "directions": "Is word class all that it learns?",
}


@dataclass(frozen=True)
class Doubt:
    question: str
    verdict: Verdict | None
    """None while this experiment's checks are not done, or if it has no labels."""
    about_this_experiment: bool
    """Otherwise it was measured once, on the shipped novels."""


@dataclass(frozen=True)
class Evidence:
    claim: str
    words: int
    doubts: dict[DoubtName, Doubt]
    checks: Checks | None
    cheats: Cheats
    seeds: list[Seeds]
    """Those measured on the chosen label set: this experiment's own, then each recipe's."""
    sweeps: Sweeps
    labels_title: str | None
    """The title of the label set that the claim, the checks and the seeds are about."""


def stored_checks(experiment: Experiment, labels: LabelSet | None) -> Checks | None:
    if experiment.name not in SHIPPED or labels is None or labels.name != WORD_CLASS:
        return None
    checks = read_shipped(f"evidence/checks-{experiment.name}", Checks)
    return checks if checks.trained == experiment.provenance.created else None


def argue(experiment: Experiment, labels: LabelSet | None, checks: Checks | None) -> Evidence:
    summary = summarise(experiment, labels)
    words = summary.corpus.measured
    cheats = read_shipped("evidence/cheats", Cheats)
    sweeps = read_shipped("evidence/sweeps", Sweeps)
    seeds = _stored_seeds(labels)
    own = seeds[experiment.recipe.name] if stored_checks(experiment, labels) else None
    if summary.seeds and labels:
        own = Seeds(experiment.name, words, chance(labels), summary.seeds, summary.corpus.title)
        seeds = {"": own} | seeds
    general = {
        "cheats": verdicts.on_cheats(cheats),
        "size": verdicts.on_size(sweeps),
        "order": verdicts.on_order(sweeps),
    }
    found = dict(general)
    if checks:
        found |= {
            "luck": verdicts.on_luck(checks, own),
            "frequency": verdicts.on_frequency(checks, words),
            "counting": verdicts.on_counting(checks, words),
            "directions": verdicts.on_directions(checks),
        }
    doubts = {
        name: Doubt(asked, found.get(name), name not in general)
        for name, asked in QUESTIONS.items()
    }
    title = labels.title if labels else None
    return Evidence(
        summary.finding, words, doubts, checks, cheats, [*seeds.values()], sweeps, title
    )


def _stored_seeds(labels: LabelSet | None) -> dict[str, Seeds]:
    """Each recipe's five seeds on the novels, whose figures were stored for word class only."""
    if labels is None or labels.name != WORD_CLASS:
        return {}
    return {name: read_shipped(f"evidence/seeds-{name}", Seeds) for name in RECIPES}
