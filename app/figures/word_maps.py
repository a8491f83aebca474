"""A map of words beside its control, described for static/map-pair.js to draw."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from markupsafe import Markup

from ...model.arrays import Floats, Ints
from ...model.experiment.map_frames import WordMap, rounded
from ...model.results.map_layout import MapLayout
from ...model.results.space_map import Picked
from ...model.sentences.layout import RegionName
from ...model.text.english import everyday_words
from ...model.text.labels import class_name
from ...model.vectors.table import RunName
from .figure import as_attribute
from .style import Palette

NO_CLASS = "NONE"
"""Stands for the words without a class in `hide=`."""

CROWD = 200
_TITLES = {"pca": "PCA map", "umap": "UMAP map", "own": "Map"}

PointsByRun = Mapping[RunName, Floats]


@dataclass(frozen=True)
class MarkerGroup:
    name: str
    colour: str
    shape: str
    is_faint: bool
    """True for a large group of words without a class, which is drawn faintly behind the others."""
    hidden: bool


@dataclass(frozen=True)
class Pane:
    name: str
    x: list[float]
    y: list[float]


@dataclass(frozen=True)
class Pick:
    """Words are given by their places in the map's list."""

    word: int
    neighbours: list[tuple[int | None, dict[RunName, list[int]]]]
    """The picked word's neighbours in each run, at each step whose weights are stored."""
    span: float | None
    """How much of the map is in view around the word. A typed list stays in view whole."""


@dataclass(frozen=True)
class OfTexts:
    """What a map has besides, if its marks are whole texts."""

    typed: list[int]
    """The places, in the map's list, of those that were typed and are not the set's own."""
    regions: dict[RunName, list[RegionName]]


@dataclass(frozen=True)
class WordMaps:
    title: str
    step: int | None
    words: list[str]
    """In the order in which they get room for their names."""
    mapped: int
    """Any words after these are drawn only as neighbours of a picked word, or in a region."""
    kind_of: list[int]
    kinds: list[MarkerGroup]
    """The most numerous first. It is drawn underneath, so that it hides none of the others."""
    runs: dict[RunName, Pane]
    whole: list[float]
    """Left, right, bottom and top."""
    is_live: bool = False
    frame: int = 0
    rows: list[int] = field(default_factory=list)
    """Each word's row in its space, by which an address names a region."""
    region: list[int] = field(default_factory=list)
    ends: list[str] = field(default_factory=list)
    pick: Pick | None = None
    paths: dict[int, dict[RunName, list[list[float]]]] = field(default_factory=dict)
    """Through all frames, for the picked word and for those that the map's history lacks."""
    texts: OfTexts | None = None
    typed: list[int] = field(default_factory=list)
    """The places of the words that were typed to be mapped alone."""
    unfamiliar: list[int] = field(default_factory=list)
    """The places of names and odd words, which a crowded map leaves unnamed."""

    @property
    def attribute(self) -> Markup:
        return as_attribute(self)


def word_maps(
    layout: MapLayout,
    step: int | None = None,
    hidden: Collection[str] = (),
    picked: Picked | None = None,
    region: Collection[int] = (),
) -> WordMaps:
    space, labels = layout.space, layout.labels
    frame = -1 if step is None or not layout.steps else layout.steps.index(step)
    class_of = labels.class_of if labels else lambda row: None
    added = _added_rows(layout, picked, region)
    rows = np.concatenate([layout.rows, added])
    frames = {run: layout.place(run, rows) for run in space.runs}
    own = slice(len(layout.rows))
    words, classes = [space.words[row] for row in rows], [*map(class_of, rows.tolist())]

    order = _telling_first(words[own], classes[own], frames["real"][-1, own])
    held: Ints = np.arange(own.stop)
    if layout.ends and len(shown := shown_rows(layout, hidden)):
        # Own axes close in on the classes that are shown, and name their outermost words first.
        held = layout.rows.searchsorted(shown)
        order = np.array([*dict.fromkeys([*_outermost(frames, held), *order.tolist()])])
    if layout.is_listed and picked:
        held = np.append(held, words.index(picked.word))
    elif not layout.ends:  # a picked word's neighbours can be reached, however far out they lie
        held = np.arange(len(rows))
    held = np.append(held, np.flatnonzero(np.isin(rows, list(region))))
    order = np.concatenate([order, np.arange(own.stop, len(rows))])
    spare = 0.16 if layout.ends or layout.is_listed else 0.04
    whole = edges([points[:, held] for points in frames.values()], spare)

    paths = {run: points[:, order] for run, points in frames.items()}
    palette = Palette(labels.classes if labels else ())
    kind_of, kinds = marker_groups([classes[at] for at in order], palette, hidden)
    visible = sum(not kinds[at].hidden for at in kind_of[: own.stop])
    maps = WordMaps(
        f"{_TITLES[layout.axes]} of {visible:,} words",
        layout.steps[frame] if layout.steps else None,
        [words[at] for at in order],
        own.stop,
        kind_of,
        kinds,
        {run: Pane(space.run_name(run), *finely(paths[run][frame].T, whole)) for run in paths},
        whole,
        frame=frame % len(frames["real"]),
        rows=rows[order].tolist(),
        region=np.flatnonzero(np.isin(rows[order], list(region))).tolist(),
        ends=[space.words[end[0]] + "…" * (len(end) > 1) for end in layout.ends],
        typed=np.flatnonzero(np.isin(rows[order], layout.typed)).tolist(),
        unfamiliar=[] if layout.ends else _unfamiliar([words[at] for at in order]),
    )
    if picked:
        found = _pick(maps, picked, paths["real"][maps.frame])
        maps = replace(maps, pick=replace(found, span=None) if layout.is_listed else found)
    return replace(maps, paths=_paths(maps, paths)) if layout.steps else maps


def shown_rows(layout: MapLayout, hidden: Collection[str]) -> Ints:
    if (labels := layout.labels) is None:
        return layout.rows
    is_shown = np.array([name not in hidden for name in (*labels.classes, NO_CLASS)])
    shown: Ints = layout.rows[is_shown[labels.labels[layout.rows]]]
    return shown


def live_maps(live: WordMap, palette: Palette) -> WordMaps:
    """Words stay in order of frequency, so that the same ones are named from frame to frame."""
    whole, count = [-live.reach, live.reach] * 2, len(live.words)
    runs = {
        run: Pane(
            f"trained on {run} sentences", *finely(np.array([frames.x[-1], frames.y[-1]]), whole)
        )
        for run, frames in live.runs.items()
    }
    kind_of, kinds = marker_groups(live.classes, palette)
    title, step = f"PCA map of {count:,} words", live.steps[-1]
    maps = WordMaps(title, step, live.words, count, kind_of, kinds, runs, whole, is_live=True)
    return replace(maps, unfamiliar=_unfamiliar(live.words))


def marker_groups(
    classes: Sequence[str | None],
    palette: Palette,
    hidden: Collection[str] = (),
    item: str = "word",
) -> tuple[list[int], list[MarkerGroup]]:
    """The place of each word's group, and the groups."""
    sizes = Counter(classes)
    labels = sorted(sizes, key=lambda label: (label is not None, -sizes[label]))
    kinds = [
        MarkerGroup(
            class_name(label or (f"other {item}s" if len(labels) > 1 else item)),
            palette(label).colour,
            palette(label).shape,
            label is None and len(labels) > 1 and sizes[None] > CROWD,
            (label or NO_CLASS) in hidden,
        )
        for label in labels
    ]
    place = {label: at for at, label in enumerate(labels)}
    return [place[label] for label in classes], kinds


def _added_rows(layout: MapLayout, picked: Picked | None, region: Collection[int]) -> Ints:
    index, rows = layout.space.word_list.index, list(region)
    if picked:
        lists = (near for by_run in picked.neighbours.values() for near in by_run.values())
        rows.append(index[picked.word])
        rows += [index[neighbour.word] for near in lists for neighbour in near]
    return np.setdiff1d(np.array(rows, dtype=int), layout.rows)


def _telling_first(words: list[str], classes: Sequence[str | None], points: Floats) -> Ints:
    """A word tells more if it is common, lies far out, has a class and has over two letters."""
    count = len(words)
    far_out = np.linalg.norm(points - np.median(points, axis=0), axis=1).argsort().argsort()
    says_less = [
        (label is None) + (len(word) < 3) for word, label in zip(words, classes, strict=True)
    ]
    return np.argsort(np.arange(count) - far_out + 2 * count * np.array(says_less), kind="stable")


def _unfamiliar(words: Sequence[str]) -> list[int]:
    """Those that are not everyday English, unless the map is mostly of another language."""
    known = everyday_words()
    places = [at for at, word in enumerate(words) if word not in known or len(word) < 2]
    return places if len(places) < len(words) / 2 else []


def _outermost(frames: PointsByRun, among: Ints) -> list[int]:
    """The furthest toward each end in each run, and then the runners-up."""
    ranked = [
        among[np.argsort(sign * points[-1, among, axis], kind="stable")[:3]]
        for sign in (-1, 1)
        for points in frames.values()
        for axis in (0, 1)
    ]
    places: list[int] = np.array(ranked).T.ravel().tolist()
    return places


def edges(frames: list[Floats], spare: float) -> list[float]:
    """One box for both runs and all frames, so that sizes and motion can be compared."""
    points = np.concatenate([points.reshape(-1, 2) for points in frames]).astype(float)
    (left, bottom), (right, top) = points.min(axis=0), points.max(axis=0)
    margin = max(right - left, top - bottom, 1e-3) * spare
    return [left - margin, right + margin, bottom - margin, top + margin]


def finely(points: Floats, whole: list[float]) -> list[list[float]]:
    """Rounds the points, keeping enough digits to tell marks apart at the deepest zoom."""
    listed: list[list[float]] = rounded(points, _width(whole) / 40)
    return listed


def _width(whole: list[float]) -> float:
    return max(whole[1] - whole[0], whole[3] - whole[2])


def _pick(maps: WordMaps, picked: Picked, now: Floats) -> Pick:
    place = {word: at for at, word in enumerate(maps.words)}
    word = place[picked.word]
    neighbours = {
        step: {run: [place[neighbour.word] for neighbour in near] for run, near in by_run.items()}
        for step, by_run in picked.neighbours.items()
    }
    away = np.abs(now[neighbours[picked.stored_step(maps.step)]["real"]] - now[word]).max(axis=1)
    # A far neighbour or two may lie out of view, or the map would never come any closer.
    span = np.clip(2.7 * np.quantile(away, 0.8), _width(maps.whole) / 16, _width(maps.whole) * 0.8)
    return Pick(word, list(neighbours.items()), float(span))


def _paths(maps: WordMaps, frames: PointsByRun) -> dict[int, dict[RunName, list[list[float]]]]:
    moving = [*([maps.pick.word] if maps.pick else []), *range(maps.mapped, len(maps.words))]
    return {
        at: {run: finely(points[:, at], maps.whole) for run, points in frames.items()}
        for at in moving
    }
