"""Compare: both runs' maps and measures, through training."""

from functools import lru_cache
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic_core import to_json

from ...model.experiment.map_frames import Projection, WordMap
from ...model.experiment.record import Experiment
from ...model.results.maps import Mark, mark, word_map
from ...model.results.summary import Summary, summarise
from ...model.text.labels import LabelSet
from ..figures.bars import neighbour_bars
from ..figures.curves import summary_curves
from ..figures.maps import run_maps
from ..rendering.assets import Compressed
from ..rendering.page import Paged
from ..services import Chosen

router = APIRouter(tags=["Compare"])


@router.get("/", include_in_schema=False)
def compare_page(page: Paged, word: str = "", projection: Projection = "pca") -> Response:
    experiment, labels = page.experiment, page.labels
    awaits_umap = projection == "umap" and experiment.umap is None
    shown: Projection = "pca" if awaits_umap else projection

    def marked() -> dict[str, Any]:
        return {"mark": mark(experiment, labels, word, shown) if word.strip() else None}

    if page.wants_result:
        return page.render("compare.html", marked, keep_address=True)
    summary, final = summarise(experiment, labels), word_map(experiment, labels, shown, True)
    return page.render(
        "compare.html",
        marked,
        word=word,
        summary=summary,
        projection=shown,
        awaits_umap=awaits_umap,
        mapped=len(final.words),
        maps=run_maps(final, page.palette),
        curves=summary_curves(summary),
        by_class=neighbour_bars(summary.labels, page.palette) if summary.labels else None,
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
def word_path(chosen: Chosen, word: str, projection: Projection = "pca") -> Mark:
    """One word's path over the map, with those of its nearest mapped words."""
    return mark(chosen.experiment, chosen.labels, word, projection)


@lru_cache(4)
def _packed_map(
    experiment: Experiment, labels: LabelSet | None, projection: Projection
) -> Compressed:
    return Compressed.of(to_json(word_map(experiment, labels, projection)), "application/json")
