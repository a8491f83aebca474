"""Map: a space's words beside their control's, and an experiment's through its training."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import Response
from fastapi.responses import RedirectResponse

from ....model.errors import WordlensError, blaming
from ....model.experiment.record import Experiment, latest_step
from ....model.results.map_layout import ENDS, MapLayout, example_ends
from ....model.results.region import examine_region
from ....model.results.space_map import finding_of, pick
from ....model.results.space_summary import summarise_space
from ....model.results.summary import finding_at, summarise
from ....model.vectors.measures import MEASURES
from ....model.vectors.projection import MOST_MAPPED
from ...figures.bars import neighbour_bars
from ...figures.curves import summary_measures
from ...figures.word_maps import NO_CLASS, shown_rows, word_maps
from ...rendering.page import Page
from ...rendering.responses import Context, render, render_error
from ...views import parameters as p
from ...views.packing import unpack_rows
from ...views.site import MAP, SENTENCE_MAP
from ..showing import shows


@shows(MAP)
def map_page(page: Page) -> Response:
    if page.chosen.space.sentences and page.whole:
        own = {"set": page.chosen.name, "colour": page.chosen.labels_name}
        return RedirectResponse(page.links.plain(SENTENCE_MAP.path, **own), 303)
    chosen, mapper, labels = page.chosen, page.chosen.mapper, page.chosen.labels
    word, words = page.value(p.MARKED_WORD), page.asked["words"]
    axes, ends = page.asked["projection"], [page.asked[end] for end in ENDS]
    awaits_umap = axes == "umap" and chosen.space.umap is None

    # The maps stay on the page whatever is mistyped.
    mistakes: list[WordlensError] = []
    layout = picked = region = None
    with _noting(mistakes):
        layout = mapper.lay_out("pca" if awaits_umap else axes, ends, words)
    layout = layout or mapper.usual()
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
    has_classless = labels is not None and (labels.labels[layout.rows] < 0).any()
    figures = _of_training(chosen.trained, layout, step) if chosen.trained else _of_space(layout)
    classes = figures["summary"].labels
    context = {
        **figures,
        "by_class": neighbour_bars(classes, chosen.palette, chosen.space) if classes else None,
        "word": word,
        "words": words,
        "ends": {name: example if typed is None else typed for name, typed, example in typed_ends},
        "hidden": hidden,
        "no_class": NO_CLASS if has_classless else None,
        "tool": page.value(p.TOOL),
        "axes": axes,
        "awaits_umap": awaits_umap,
        "layout": layout,
        "own_finding": finding_of(layout, shown_rows(layout, hidden)),
        "step": step,
        "stored_step": stored_step,
        "picked": picked,
        "region": region,
        "region_query": {"region": page.value(p.REGION), "step": stored_step},
        "maps": word_maps(layout, step, hidden, picked, rows if region else ()),
    }
    if mistakes:
        return render_error(page, mistakes[0], MAP.template, **context)
    return render(page, **context)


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
        "finding": summary.finding,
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
