"""Which words a map shows, and along which two axes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Ints, unit_rows
from ..errors import InputError, NotFoundError, blaming
from ..experiment.map_frames import MapAxes
from ..experiment.record import Experiment, space_of
from ..text.labels import LabelSet
from ..text.user_input import example_words, find_words
from ..vectors.projection import MOST_MAPPED, Axes, mapped_words
from ..vectors.remembering import remembered
from ..vectors.space import Space
from ..vectors.table import RunName, VectorTable

ENDS = ("left", "right", "down", "up")
MOST_LISTED, FEWEST_LISTED, MOST_AT_AN_END = 200, 3, 50
MOST_ADDED = 1000
"""A label set of up to this many words is mapped whole, however rare they are."""

# Model-written.
_EXAMPLE_AXES = (("he", "she"), ("small", "big"), ("small", "large"), ("bad", "good"))

Placing = Callable[[RunName, Ints], Floats]


@dataclass(frozen=True)
class MapLayout:
    space: Space
    """An experiment's final state."""
    axes: MapAxes
    rows: Ints
    place: Placing
    """Any rows' places in a run: (frames, rows, 2)."""
    steps: list[int] = field(default_factory=list)
    """One for each frame, where the map follows the training. Otherwise there is one frame."""
    variance: dict[RunName, float] = field(default_factory=dict)
    """The share that lies along the axes, for PCA."""
    ends: list[list[int]] = field(default_factory=list)
    """Of own axes: the words at the left, the right, the bottom and the top."""
    is_listed: bool = False
    missing: list[str] = field(default_factory=list)
    """Typed words that the space lacks."""


def lay_out(
    subject: Experiment | Space,
    labels: LabelSet | None,
    axes: MapAxes = "pca",
    ends: Sequence[str | None] = (None,) * 4,
    words: str = "",
) -> MapLayout:
    """`words` are mapped alone. An end that is None gets an example."""
    space = space_of(subject)
    is_listed = bool(words.strip())
    rows, missing = _listed(space, words) if is_listed else (usual_rows(subject, labels), [])
    if axes == "umap":
        return MapLayout(
            space, axes, rows, _stored_umap(space), is_listed=is_listed, missing=missing
        )
    if axes == "own":
        groups, lost = _ends(space, ends)
        own = {run: _between(table, groups) for run, table in space.runs.items()}
        if not is_listed:  # the ends' own words lie far out in any space, and dwarf the others
            others = np.setdiff1d(rows, np.concatenate(groups))
            rows = others if len(others) >= FEWEST_LISTED else rows
        return MapLayout(
            space, axes, rows, _along(space, own), [], {}, groups, is_listed, missing + lost
        )
    if isinstance(subject, Experiment) and not is_listed:
        return MapLayout(
            space,
            axes,
            rows,
            lambda run, rows: subject.runs[run].frames[:, rows],
            subject.runs["real"].history.steps,
            {run: its.history.variance for run, its in subject.runs.items()},
        )
    fitted = {
        run: Axes.of(table.unit(rows)) if is_listed else _principal(table, rows, labels)
        for run, table in space.runs.items()
    }
    variance = {run: its.variance for run, its in fitted.items()}
    return MapLayout(space, axes, rows, _along(space, fitted), [], variance, [], is_listed, missing)


def usual_rows(subject: Experiment | Space, labels: LabelSet | None) -> Ints:
    if isinstance(subject, Experiment):
        return mapped_words(subject.corpus, labels)
    commonest = subject.word_list.ids[:MOST_MAPPED]
    is_small = labels is not None and len(labels.measured) <= MOST_ADDED
    return np.union1d(commonest, labels.measured) if labels and is_small else commonest


def example_ends(space: Space) -> list[str]:
    known = space.word_list.index
    pairs = [pair for pair in _EXAMPLE_AXES if all(word in known for word in pair)]
    if len(pairs) >= 2 and pairs[0][0] != pairs[1][0]:
        return [*pairs[0], *pairs[1]]
    return example_words(space.word_list)[:4]


@blaming("words")
def _listed(space: Space, words: str) -> tuple[Ints, list[str]]:
    found = find_words(words, space.word_list, MOST_LISTED)
    if len(found.ids) < FEWEST_LISTED:
        said = f"A map needs {FEWEST_LISTED} words or more."
        if found.missing:
            lacking = f" This vocabulary lacks “{' '.join(found.missing)[:80]}”."
            raise NotFoundError(said + lacking, words=found.missing)
        raise InputError(said)
    return np.sort(found.ids), found.missing


def _ends(space: Space, typed: Sequence[str | None]) -> tuple[list[list[int]], list[str]]:
    groups: list[list[int]] = []
    missing = []
    for name, text, example in zip(ENDS, typed, example_ends(space), strict=True):
        with blaming(name):
            found = find_words(example if text is None else text, space.word_list, MOST_AT_AN_END)
            if len(groups) % 2 and set(found.ids) == set(groups[-1]):
                raise InputError("Both ends have the same words, so no axis runs between them.")
        groups.append(found.ids)
        missing += found.missing
    return groups, missing


def _between(table: VectorTable, groups: list[list[int]]) -> Axes:
    """A word's place on each axis is its cosine with the line from one end to the other."""
    lines = np.stack([table.axis(*groups[:2]), table.axis(*groups[2:])])
    return Axes(np.zeros_like(lines[0]), unit_rows(lines).T, 0)


def _principal(table: VectorTable, rows: Ints, labels: LabelSet | None) -> Axes:
    """Of the measured words, as on a run's map. Their classes play no part."""
    known, key = _axes_by_labels(table), labels.hash if labels else ""
    if key not in known:
        known[key] = Axes.of(table.unit(labels.measured if labels else rows))
    return known[key]


@remembered
def _axes_by_labels(table: VectorTable) -> dict[str, Axes]:
    return {}


def _along(space: Space, axes: dict[RunName, Axes]) -> Placing:
    return lambda run, rows: axes[run].place(space.runs[run].unit(rows))[None]


def _stored_umap(space: Space) -> Placing:
    if (points := space.umap) is None:
        raise NotFoundError(f"The UMAP view of “{space.name}” has not been made yet.")
    return lambda run, rows: points[run][rows][None]
