"""Map: a space's words beside their control's, and an experiment's through its training."""

from collections.abc import Iterator
from contextlib import contextmanager

import regex
from fastapi import Response
from fastapi.responses import RedirectResponse

from ....model.errors import NotFoundError, WordlensError, blaming
from ....model.experiment.map_frames import MapAxes
from ....model.experiment.record import Experiment, latest_step
from ....model.results.map_layout import ENDS, MapLayout, example_ends
from ....model.results.region import examine_region
from ....model.results.space_map import Picked, finding_of, finding_of_pick, pick
from ....model.results.space_summary import map_finding, summarise_space
from ....model.results.summary import finding_at, summarise
from ....model.vectors.measures import MEASURES
from ....model.vectors.projection import MOST_MAPPED
from ...figures.bars import neighbour_bars
from ...figures.curves import summary_measures
from ...figures.word_maps import NO_CLASS, shown_rows, word_maps
from ...rendering.page import Page
from ...rendering.responses import Context, render, render_error
from ...views import parameters as p
from ...views.declaration import LABELS
from ...views.packing import pack_rows, unpack_rows
from ...views.site import MAP, SENTENCE_MAP
from ..showing import shows

ISLANDS = {LABELS.name: "topics", "projection": "umap"}
"""The settings at which `everyday`'s topics lie apart, and on which its page opens."""


@shows(MAP)
def map_page(page: Page) -> Response:
    if page.chosen.space.sentences and page.whole:
        own = {"set": page.chosen.name, "colour": page.chosen.labels_name}
        return RedirectResponse(page.links.plain(SENTENCE_MAP.path, **own), 303)
    pins = _open_on_islands(page)
    chosen, mapper, labels = page.chosen, page.chosen.mapper, page.chosen.labels
    word, words = page.value(p.MARKED_WORD), page.asked["words"]
    axes: MapAxes = "umap" if pins else page.asked["projection"]
    ends = [page.asked[end] for end in ENDS]
    awaits_umap = axes == "umap" and chosen.space.umap is None

    # The maps stay on the page whatever is mistyped.
    mistakes: list[WordlensError] = []
    layout = picked = region = None
    with _noting(mistakes):
        layout = mapper.lay_out("pca" if awaits_umap else axes, ends, words)
    layout = layout or mapper.usual()
    missing = layout.missing
    # A lesson has no box in which to mend the words, so the usual map stands in with a note.
    first = next(iter(mistakes), None)
    if not page.whole and isinstance(first, NotFoundError) and first.field == "words":
        missing, mistakes = first.words, []
    step = latest_step(layout.steps, page.value(p.FRAME)) if layout.steps else None
    with _noting(mistakes):
        picked = pick(layout, word) if word.strip() else None
    # The last step at which all the words' numbers were kept.
    stored_step = latest_step(list(layout.snapshots), step) if layout.steps else None
    rows = []
    with _noting(mistakes), blaming(p.REGION.name):
        if rows := unpack_rows(page.value(p.REGION)):
            region = examine_region(chosen.space_at(stored_step), rows, mapper.rows, labels)

    hidden = page.value(p.HIDDEN_CLASSES)
    typed_ends = zip(ENDS, ends, example_ends(chosen.space), strict=True)
    on_map = set(labels.labels[layout.rows].tolist()) if labels else set()
    figures = _of_training(chosen.trained, layout, step) if chosen.trained else _of_space(layout)
    classes = figures["summary"].labels
    context = {
        **figures,
        "by_class": neighbour_bars(classes, chosen.palette, chosen.space) if classes else None,
        "word": word,
        "words": words,
        "ends": {name: example if typed is None else typed for name, typed, example in typed_ends},
        "hidden": hidden,
        "legend": [name for at, name in enumerate(labels.classes) if at in on_map]
        if labels
        else [],
        "no_class": NO_CLASS if -1 in on_map else None,
        "pins": pins,
        "missing": _as_words(missing),
        "tool": page.value(p.TOOL),
        "axes": axes,
        "awaits_umap": awaits_umap,
        "layout": layout,
        "own_finding": finding_of(layout, shown_rows(layout, hidden)),
        "step": step,
        "stored_step": stored_step,
        "picked": picked,
        "pick_finding": finding_of_pick(picked, step) if picked else None,
        "with_neighbours": _with_neighbours(layout, picked, step) if picked else None,
        "region": region,
        "region_query": {"region": page.value(p.REGION), "step": stored_step},
        "maps": word_maps(layout, step, hidden, picked, rows if region else ()),
    }
    if mistakes:
        return render_error(page, mistakes[0], MAP.template, **context)
    return render(page, **context)


def _open_on_islands(page: Page) -> dict[str, str]:
    """Gives the settings that it took, which is none if the address or a lesson has its own."""
    chosen = page.chosen
    is_set = any(any(page.query.get(name, ())) for name in (*ISLANDS, "words"))
    if is_set or page.nest or not page.whole or chosen.name != page.listings.everyday:
        return {}
    # `labels_name` stays unset, so that the topics do not follow the visitor to other pages.
    chosen.labels = chosen.library.labels(chosen.space, ISLANDS[LABELS.name])
    page.links.query = {**page.query, **{name: [value] for name, value in ISLANDS.items()}}
    return ISLANDS


def _with_neighbours(layout: MapLayout, picked: Picked, step: int | None) -> str:
    """The region of the picked word and its neighbours."""
    near = picked.neighbours[picked.stored_step(step)]["real"]
    index = layout.space.word_list.index
    return pack_rows(index[word] for word in (picked.word, *(other.word for other in near)))


def _as_words(pieces: list[str]) -> list[str]:
    """Each once, and without a sentence's punctuation, which nobody expects on a map."""
    trimmed = (regex.sub(r"^\p{P}+|\p{P}+$", "", piece) for piece in pieces)
    return list({word.casefold(): word for word in trimmed if word}.values())


@contextmanager
def _noting(mistakes: list[WordlensError]) -> Iterator[None]:
    try:
        yield
    except WordlensError as error:
        mistakes.append(error)


def _of_space(layout: MapLayout) -> Context:
    summary = summarise_space(layout.space, layout.labels)
    return {
        "summary": summary,
        "finding": map_finding(summary),
        "findings": [],
        "measures": MEASURES,
        "is_part": not layout.is_listed and layout.space.size > MOST_MAPPED,
        "adds_labelled": layout.rows[-1] >= MOST_MAPPED,
    }


def _of_training(experiment: Experiment, layout: MapLayout, step: int | None) -> Context:
    """The finding and the measures at this step, and the finding at each step for the player."""
    summary, step = summarise(experiment, layout.labels), experiment.recorded_step(step)
    return {
        "summary": summary,
        "finding": finding_at(summary, step),
        "findings": [finding_at(summary, frame) for frame in layout.steps],
        "measures": summary_measures(summary, step=step),
        "is_part": False,
    }
