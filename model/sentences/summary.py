"""A set of sentences in figures: whether like texts have like labels, beside three controls."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Ints
from ..results.findings import clearly_above
from ..results.numbers import percent
from ..results.readable import Readable
from ..text.labels import LabelSet
from ..vectors.measures import NEIGHBOURS, best_neighbours, neighbour_agreement, neighbours_chance
from ..vectors.remembering import once, remembered
from ..vectors.space import Space
from .embedding import sentences_of
from .layout import mapped_part
from .search import keyword_index

BLOCK = 512
FEWEST_MEASURED = 2 * NEIGHBOURS
"""With fewer, a text's neighbours would be most of the set."""


@dataclass(frozen=True)
class Agreement:
    """How often a text's ten nearest neighbours have its label, by each way of finding them."""

    real: float
    shuffled: float | None
    """With each text's words shuffled. None until the map is made, and without a model."""
    keywords: float
    chance: float


@dataclass(frozen=True)
class SentenceSummary(Readable):
    name: str
    finding: str
    source: str
    model: str | None
    texts: int
    dimensions: int
    labels: str | None
    classes: int
    measured: int
    neighbours: Agreement | None
    notes: list[str]


def summarise_texts(space: Space, labels: LabelSet | None = None) -> SentenceSummary:
    """The measure is taken on the mapped texts, which are a sample if there are over 5,000."""
    part, model, notes = mapped_part(space), sentences_of(space).model, list(space.all_notes)
    if labels:
        labels.check_rows(space.size)
        labels = part.label_sets[labels.name]
    found = None
    if (theirs := labels) and len(theirs.measured) >= FEWEST_MEASURED:
        found = once(_known(part), theirs.hash, lambda: _agreement(part, theirs))
        if (ceiling := best_neighbours(theirs)) < 0.95:
            notes.append(f"With groups this small, no method could pass {percent(ceiling)}.")
    return SentenceSummary(
        space.name,
        _finding(found, labels) if found and labels else _without_labels(space),
        space.source,
        model and (Path(model).name if Path(model).is_absolute() else model),
        space.size,
        space.dimensions,
        labels.name if labels else None,
        len(labels.classes) if labels else 0,
        len(labels.measured) if labels and found else 0,
        found,
        notes,
    )


@remembered
def _known(part: Space) -> dict[str, Agreement]:
    return {}


def _agreement(part: Space, labels: LabelSet) -> Agreement:
    real, control = (
        float(neighbour_agreement(table.rows(labels.measured), labels.truth).mean())
        for table in part.runs.values()
    )
    keywords = labels.truth[_nearest_by_keyword(part, labels.measured)] == labels.truth[:, None]
    chance = neighbours_chance(labels, labels.measured, labels.measured)
    return Agreement(real, None if part.is_dealt else control, float(keywords.mean()), chance)


def _nearest_by_keyword(part: Space, rows: Ints) -> Ints:
    weights, random = keyword_index(part).weights.tocsr()[rows], np.random.default_rng(0)
    found = []
    for start in range(0, len(rows), BLOCK):
        scores = (weights[start : start + BLOCK] @ weights.T).toarray()
        # Many texts share no word. Without this, a table sorted by label would decide those ties.
        scores += random.random(scores.shape, np.float32) * 1e-5
        np.fill_diagonal(scores[:, start:], -np.inf)
        found.append(np.argpartition(scores, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS:].copy())
    return np.concatenate(found)


def _finding(found: Agreement, labels: LabelSet) -> str:
    groups = clearly_above(found.real, found.chance, len(labels.measured))
    # A column's heading reads as part of the sentence only if it is one ordinary word.
    title = labels.title if re.fullmatch("[a-z]{3,}", labels.title) else f"“{labels.title}”"
    opening = f"These sentences do not clearly group by {title}"
    if groups:
        opening = f"Without being told, the model sorts these sentences by {title}"
    return (
        f"{opening}: {percent(found.real)} of neighbours match, "
        f"against {percent(found.chance)} by chance."
    )


def word_order_finding(summary: SentenceSummary) -> str | None:
    if (found := summary.neighbours) is None or found.shuffled is None:
        return None
    if not clearly_above(found.real, found.chance, summary.measured):
        return None
    kept = (found.shuffled - found.chance) / (found.real - found.chance)
    matters = "little" if kept > 0.8 else "somewhat" if kept > 0.5 else "a great deal"
    return (
        f"With each sentence's words shuffled, {percent(found.shuffled)} of neighbours match, "
        f"so word order matters {matters} here."
    )


def _without_labels(space: Space) -> str:
    labels = "too few labelled texts" if space.label_sets else "no labels"
    return (
        f"“{space.name}” has {space.size:,} texts, and those that the model finds alike lie close "
        f"together. There are {labels} to measure how well they group."
    )
