"""Map: both runs' maps and measures, through training."""

from functools import lru_cache

from fastapi import APIRouter, Request, Response
from pydantic_core import to_json

from ...model.experiment.map_frames import Projection, WordMap
from ...model.experiment.record import Experiment
from ...model.results.maps import Mark, mark, word_map
from ...model.results.summary import Summary, finding_at, summarise
from ...model.text.labels import LabelSet
from ..figures.bars import neighbour_bars
from ..figures.curves import summary_measures
from ..figures.maps import run_maps
from ..rendering.assets import Compressed
from ..rendering.page import Context, Page
from ..services import Chosen
from ..views.parameters import FRAME, HIDDEN_CLASSES, MARKED_WORD, PROJECTION
from ..views.site import MAP
from .showing import shows

router = APIRouter(tags=["Map"])


@shows(router, MAP)
def map_page(page: Page) -> Response:
    experiment, labels = page.experiment, page.labels
    word, hidden = page.value(MARKED_WORD), page.value(HIDDEN_CLASSES)
    awaits_umap = page.value(PROJECTION) == "umap" and experiment.umap is None
    shown: Projection = "pca" if awaits_umap else page.value(PROJECTION)
    step = experiment.recorded_step(page.value(FRAME) if shown == "pca" else None)
    summary, frame = summarise(experiment, labels), word_map(experiment, labels, shown, step=step)

    def marked() -> Context:
        return {"mark": mark(experiment, labels, word, shown, step) if word.strip() else None}

    return page.render(
        marked,
        word=word,
        hidden=hidden,
        step=step,
        steps=experiment.runs["real"].history.steps,
        finding=finding_at(summary, step),
        summary=summary,
        projection=shown,
        awaits_umap=awaits_umap,
        mapped=len(frame.words),
        maps=run_maps(frame, page.palette, hidden),
        measures=summary_measures(summary, step=step),
        by_class=neighbour_bars(summary.labels, page.palette, page.space)
        if summary.labels
        else None,
    )


@router.get("/api/experiments/{name}")
def experiment_summary(chosen: Chosen) -> Summary:
    """Both runs' losses and measures with their chance levels, overall, by class and by step."""
    return summarise(chosen.experiment, chosen.labels)


@router.get("/api/experiments/{name}/map", response_model=WordMap)
def experiment_map(request: Request, chosen: Chosen, projection: Projection = "pca") -> Response:
    """Every mapped word's place at every recorded step."""
    return _packed_map(chosen.experiment, chosen.labels, projection).response(request)


@router.get("/api/experiments/{name}/path")
def word_path(
    chosen: Chosen, word: str, projection: Projection = "pca", step: int | None = None
) -> Mark:
    """One word's path over the map, with those of the mapped words nearest to it at a step."""
    return mark(chosen.experiment, chosen.labels, word, projection, step)


@lru_cache(4)
def _packed_map(
    experiment: Experiment, labels: LabelSet | None, projection: Projection
) -> Compressed:
    return Compressed.of(to_json(word_map(experiment, labels, projection)), "application/json")
