"""Map: a space's words beside their control's, and an experiment's through its training."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import APIRouter, Response

from ....model.errors import WordlensError, blaming
from ....model.experiment.record import latest_step
from ....model.results.map_layout import ENDS, MapLayout, example_ends, lay_out, usual_rows
from ....model.results.region import examine_region
from ....model.results.space_map import finding_of, pick
from ....model.results.space_summary import SpaceSummary, summarise_space
from ....model.results.summary import Summary, finding_at, summarise
from ....model.vectors.projection import MOST_MAPPED
from ...figures.bars import neighbour_bars
from ...figures.curves import MEANINGS, summary_measures
from ...figures.word_maps import NO_CLASS, shown_rows, word_maps
from ...rendering.page import Page
from ...rendering.responses import Context, render, render_error
from ...views import parameters as p
from ...views.packing import unpack_rows
from ...views.site import MAP
from ..showing import shows

router = APIRouter(tags=["Map"])


@shows(router, MAP)
def map_page(page: Page) -> Response:
    subject, labels = page.chosen.subject, page.chosen.labels
    word, words = page.value(p.MARKED_WORD), page.value(p.MAPPED_WORDS)
    axes, ends = page.value(p.PROJECTION), [page.value(it) for it in p.AXIS_ENDS]
    awaits_umap = axes == "umap" and subject.umap is None

    # The maps stay on the page whatever is mistyped.
    mistakes: list[WordlensError] = []
    layout = picked = region = None
    with _noting(mistakes):
        layout = lay_out(subject, labels, "pca" if awaits_umap else axes, ends, words)
    layout = layout or lay_out(subject, labels)
    step = latest_step(layout.steps, page.value(p.FRAME)) if layout.steps else None
    with _noting(mistakes):
        picked = pick(subject, layout, labels, word) if word.strip() else None
    rows, stored_step = [], _stored_step(page, step)
    with _noting(mistakes), blaming(p.REGION.name):
        if rows := unpack_rows(page.value(p.REGION)):
            space = page.chosen.space_at(stored_step)
            region = examine_region(space, rows, usual_rows(subject, labels), labels)

    hidden = page.value(p.HIDDEN_CLASSES)
    typed_ends = zip(ENDS, ends, example_ends(page.chosen.space), strict=True)
    context = {
        **_figures(page, step, layout.steps),
        "word": word,
        "words": words,
        "ends": {name: example if typed is None else typed for name, typed, example in typed_ends},
        "hidden": hidden,
        "no_class": NO_CLASS if _has_classless(page, layout) else None,
        "tool": page.value(p.TOOL),
        "axes": axes,
        "awaits_umap": awaits_umap,
        "layout": layout,
        "is_part": not layout.is_listed
        and not page.chosen.is_trained
        and page.chosen.space.size > MOST_MAPPED,
        "adds_labelled": layout.rows[-1] >= MOST_MAPPED,
        "own_finding": finding_of(layout, shown_rows(layout, labels, hidden)),
        "step": step,
        "stored_step": stored_step,
        "picked": picked,
        "region": region,
        "region_query": {"region": page.value(p.REGION), "step": stored_step},
        "maps": word_maps(layout, labels, step, hidden, picked, rows if region else ()),
    }
    return (
        render_error(page, mistakes[0], MAP.template, **context)
        if mistakes
        else render(page, **context)
    )


@contextmanager
def _noting(mistakes: list[WordlensError]) -> Iterator[None]:
    try:
        yield
    except WordlensError as error:
        mistakes.append(error)


def _stored_step(page: Page, step: int | None) -> int | None:
    """The last at which all the words' numbers were kept."""
    return None if step is None else latest_step(page.chosen.experiment.stored_steps, step)


def _has_classless(page: Page, layout: MapLayout) -> bool:
    return page.chosen.labels is not None and bool(
        (page.chosen.labels.labels[layout.rows] < 0).any()
    )


def _figures(page: Page, step: int | None, played: list[int]) -> Context:
    """The finding and the measures: an experiment's at this step, and any other space's."""
    summary: Summary | SpaceSummary
    if page.chosen.is_trained:
        summary, step = (
            summarise(page.chosen.experiment, page.chosen.labels),
            page.chosen.experiment.recorded_step(step),
        )
        own: Context = {
            "finding": finding_at(summary, step),
            "findings": [finding_at(summary, frame) for frame in played],
            "measures": summary_measures(summary, step=step),
        }
    else:
        summary = summarise_space(page.chosen.space, page.chosen.labels)
        own = {"finding": summary.finding, "findings": [], "meanings": MEANINGS}
    by_class = (
        neighbour_bars(summary.labels, page.chosen.palette, page.chosen.space)
        if summary.labels
        else None
    )
    return {**own, "summary": summary, "by_class": by_class}
