"""Where a set's texts lie on its map, and what the regions of that map are called."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, largest
from ..lab.files.model_files import is_downloaded
from ..lab.running.encoders import SentenceEncoder
from ..progress import Progress, Report, ignore
from ..storage.library import Library
from ..text.keywords import keywords_of, shuffled
from ..text.labels import LabelSet
from ..text.passages import shortened
from ..vectors.projection import Axes, aligned
from ..vectors.remembering import remembered
from ..vectors.sentence_set import SentenceLayout, mapped_rows
from ..vectors.space import Space
from ..vectors.table import RunName
from ..vectors.umap_layout import umap_layout
from .embedding import ready_encoder, sentences_of
from .search import check_model, keyword_index

FEWEST_FOR_UMAP = 30
MOST_REGIONS = 24
MOST_OF_A_LABEL = 2
"""A label that leads in more patches than this cannot tell them apart, so words name them."""
LUCK = 3.5
"""A word names a region only if its count there is this many standard deviations above chance."""


@dataclass(frozen=True)
class RegionName:
    name: str
    x: float
    y: float


_Patch = tuple[Ints, RegionName]


@remembered
def mapped_part(space: Space) -> Space:
    """The texts on the map, as a space whose control is the same texts with their words shuffled.

    Until the layout has been made, and for vectors with no model, it is dealt at random instead.
    """
    sentences, rows = sentences_of(space), mapped_rows(space.size)
    columns = {name: [cells[row] for row in rows] for name, cells in sentences.columns.items()}
    return Space(
        space.name,
        [space.words[row] for row in rows],
        np.array(space.vectors[rows]),
        control=sentences.layout.control if sentences.layout else None,
        label_sets={name: _of_rows(labels, rows) for name, labels in space.label_sets.items()},
        sentences=replace(sentences, columns=columns, cut_off={}),
    )


def _of_rows(labels: LabelSet, rows: Ints) -> LabelSet:
    theirs = labels.labels[rows]
    return replace(labels, labels=theirs, measured=np.flatnonzero(theirs >= 0))


@remembered
def places(part: Space) -> dict[RunName, Floats]:
    """The stored layout, or else PCA, which is instant but shows far less."""
    layout = sentences_of(part).layout
    return dict(layout.points) if layout else _along_principal_axes(part)


def _along_principal_axes(part: Space) -> dict[RunName, Floats]:
    units = {run: table.unit(slice(None)) for run, table in part.runs.items()}
    return {run: Axes.of(unit).place(unit) for run, unit in units.items()}


def lay_out_texts(model: SentenceEncoder | None, space: Space, report: Report = ignore) -> Space:
    """The set with its map and its shuffled control. That takes longer than embedding it did."""
    part, control = mapped_part(space), None
    if model:
        check_model(model, space)
        for share, control in model.encode_in_slices([shuffled(text) for text in part.words]):  # noqa: B007
            report(Progress("Embedding the texts again, with their words shuffled", share))
    report(Progress("Laying out the map. This can take a minute"))
    part = replace(part, control=control)
    is_small = part.size < FEWEST_FOR_UMAP
    points = _along_principal_axes(part) if is_small else umap_layout(part, np.arange(part.size))
    # A layout's size and direction mean nothing, so the control gets those of the real one.
    turned = aligned(points["shuffled"], points["real"])
    points["shuffled"] = turned * np.ptp(points["real"]) / (np.ptp(turned) or 1)
    layout = SentenceLayout(points, control)
    return replace(space, sentences=replace(sentences_of(space), layout=layout))


def lacks_layout(space: Space) -> bool:
    """One that was made without the model lacks its control, which can now be made."""
    layout = sentences_of(space).layout
    return layout is None or (layout.control is None and _model_at_hand(space) is not None)


def _model_at_hand(space: Space) -> str | None:
    """A bundle can name any model, so looking at its map must not start a download."""
    model = sentences_of(space).model
    return model if model and is_downloaded(model) else None


def store_layout(library: Library, name: str, identity: str, device: str, report: Report) -> None:
    space = library.space(library.follow(name, identity))
    named = _model_at_hand(space)
    model = ready_encoder(named, device, report) if named else None
    layout = sentences_of(lay_out_texts(model, space, report)).layout
    assert layout
    library.save_layout(name, identity, layout)


def region_names(part: Space, labels: LabelSet | None = None) -> dict[RunName, list[RegionName]]:
    """The largest first. A label that gathers in one place names it, and words name the rest."""
    theirs = part.label_sets[labels.name] if labels else None

    def named(patches: list[_Patch]) -> list[RegionName]:
        leading = [_leading_label(rows, theirs) for rows, _ in patches]
        regions: dict[str, RegionName] = {}
        for (_, region), label in zip(patches, leading, strict=True):
            if label and leading.count(label) <= MOST_OF_A_LABEL:
                region = replace(region, name=shortened(label, 24))
            if region.name:
                regions.setdefault(region.name, region)
        # Once every label has its place, words would only name the borders between them.
        if theirs and set(theirs.classes) <= regions.keys():
            return [region for region in regions.values() if region.name in theirs.classes]
        return list(regions.values())

    return {run: named(patches) for run, patches in _patches(part).items()}


def _leading_label(rows: Ints, labels: LabelSet | None) -> str | None:
    """The one that more than half of these texts have."""
    if labels is None:
        return None
    label, count = Counter(map(labels.class_of, rows.tolist())).most_common(1)[0]
    return label if 2 * count > len(rows) else None


@remembered
def _patches(part: Space) -> dict[RunName, list[_Patch]]:
    """Cuts each map into patches, named by any words that are common there and rare elsewhere."""
    from sklearn.cluster import KMeans

    if part.size < FEWEST_FOR_UMAP:
        return {run: [] for run in part.runs}
    words, has_word = _naming_words(part)
    overall = np.asarray(has_word.mean(axis=0)).ravel()

    def names_for(members: Ints) -> Iterator[str]:
        counts, expected = np.asarray(has_word[members].sum(axis=0)).ravel(), overall * len(members)
        is_telling = (counts >= 3) & (counts >= expected + LUCK * np.sqrt(expected))
        scores = is_telling * counts * np.log(np.maximum(counts / expected, 1))
        best, *others = [words[at] for at in largest(scores, 5) if scores[at] > 0] or [""]
        yield from (f"{best}, {other}" for other in others)
        yield best

    def named(points: Floats) -> list[_Patch]:
        count = min(round(np.sqrt(part.size) * 0.6), MOST_REGIONS, len(np.unique(points, axis=0)))
        patches = KMeans(count, n_init=4, random_state=0).fit_predict(points)
        groups = (np.flatnonzero(patches == at) for at in range(count))
        found: list[_Patch] = []
        for rows in sorted(filter(len, groups), key=len, reverse=True):
            taken = {region.name for _, region in found}
            name = next((name for name in names_for(rows) if name not in taken), "")
            found.append((rows, RegionName(name, *np.median(points[rows], axis=0).tolist())))
        return found

    return {run: named(points) for run, points in places(part).items()}


def _naming_words(part: Space) -> tuple[list[str], Any]:
    """The words that could name a region, and a sparse table of which texts have each."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

    known = set(keyword_index(part).words)

    def candidates(text: str) -> list[str]:
        words = (word.removesuffix("'s") for word in keywords_of(text))
        telling = (word for word in words if word not in ENGLISH_STOP_WORDS and _may_name(word))
        # “planets” counts as “planet”. The blank is there because the table may not be empty.
        return [
            "",
            *(word[:-1] if word[-1] == "s" and word[:-1] in known else word for word in telling),
        ]

    counter = CountVectorizer(analyzer=candidates, binary=True)
    has_word = counter.fit_transform(part.words)
    return counter.get_feature_names_out().tolist(), has_word


def _may_name(word: str) -> bool:
    return "'" not in word and not word.isdecimal() and (len(word) > 2 or not word.isascii())
