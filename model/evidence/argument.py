"""The whole argument: the claim, each doubt about it, and what the measurements say."""

from dataclasses import dataclass
from typing import Literal

from ..experiment.record import Experiment
from ..results.findings import clearly_above, verdict
from ..results.summary import summarise
from ..storage.library import SHIPPED
from ..storage.shipped import read_shipped
from ..text.labels import WORD_CLASS, LabelSet, plain_title
from ..training.recipes import RECIPES
from ..vectors.measures import chance
from . import verdicts
from .records import Cheats, Checks, Seeds, Sweeps
from .verdicts import Verdict, clauses

DoubtName = Literal["cheats", "luck", "frequency", "size", "order", "counting", "directions"]

QUESTIONS: dict[DoubtName, str] = {
    "cheats": "Could the groups be faked?",
    "luck": "Did the words group just by luck?",
    "frequency": "Does the model just sort common words from rare ones?",
    "size": "Does it take a big model or a long text?",
    "order": "Does word order really matter?",
    "counting": "Does it even need a neural network?",
    "directions": "Does the model learn other grammar too?",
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
    headline: str
    """The claim without its figures."""
    scores: dict[str, float]
    """The neighbours score of each run, and by chance. Empty if there are no labels."""
    words: int
    doubts: dict[DoubtName, Doubt]
    conclusion: str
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
    is_by_type = labels is None or labels.name == WORD_CLASS
    title = plain_title(labels.title) if labels else ""
    if checks:
        kinds = verdicts.TYPES if is_by_type else title
        found |= {
            "luck": verdicts.on_luck(checks, own, kinds),
            "frequency": verdicts.on_frequency(checks, words, kinds),
            "counting": verdicts.on_counting(checks, words),
            "directions": verdicts.on_directions(checks),
        }
    doubts = {
        name: Doubt(asked, found.get(name), name not in general)
        for name, asked in QUESTIONS.items()
    }
    headline = "This model's words have no labels, so we cannot measure how it groups them"
    scores: dict[str, float] = {}
    if labels:
        scores = {run: outcome.neighbours or 0 for run, outcome in summary.runs.items()}
        scores["chance"] = chance(labels).neighbours
        headline = verdict(scores["real"], scores["shuffled"], scores["chance"], labels)
    return Evidence(
        summary.finding,
        f"{headline}.",
        scores,
        words,
        doubts,
        _conclusion(found, scores, words, "type" if is_by_type else title),
        checks,
        cheats,
        [*seeds.values()],
        sweeps,
        labels.title if labels else None,
    )


def _conclusion(found: dict[str, Verdict], scores: dict[str, float], words: int, by: str) -> str:
    if "luck" not in found:
        own = "This model has not been tested, so there is no conclusion about it"
    elif not clearly_above(scores["real"], max(scores["shuffled"], scores["chance"]), words):
        own = f"This model does not beat both its control and chance at grouping words by {by}"
    else:
        is_safe = not any(each.is_worrying for each in found.values())
        own = (
            f"The model {'really does' if is_safe else 'seems to'} group words by {by}"
            f"{': ' if is_safe else ', but there is still doubt: '}"
            f"{clauses(found['luck'], found['frequency'])}. "
            f"{clauses(found['directions'], found['counting']).capitalize()}"
        )
    size, order, cheats = (found[name].upshot for name in ("size", "order", "cheats"))
    return (
        f"{own}.\nIn separate tests on four novels, {order}. {size.capitalize()}.\n"
        f"{cheats.capitalize()}."
    )


def _stored_seeds(labels: LabelSet | None) -> dict[str, Seeds]:
    """Each recipe's five seeds on the novels, whose figures were stored for word class only."""
    if labels is None or labels.name != WORD_CLASS:
        return {}
    return {name: read_shipped(f"evidence/seeds-{name}", Seeds) for name in RECIPES}
