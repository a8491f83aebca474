"""The map's figures for programs, and for its player."""

import csv
import io
from typing import Annotated

from cachetools.func import lru_cache
from fastapi import APIRouter, Query, Request, Response
from pydantic_core import to_json

from ....model.errors import blaming
from ....model.experiment.map_frames import Projection, WordMap
from ....model.experiment.record import Experiment
from ....model.results.maps import word_map
from ....model.results.region import Region, examine_region
from ....model.results.summary import Summary, summarise
from ....model.sentences.landing import examine_texts
from ....model.text.labels import LabelSet, class_name
from ....model.vectors.export import as_text
from ...rendering.assets import Compressed
from ...rendering.downloads import attachment
from ...rendering.selection import Chosen, ChosenToShow
from ...views.packing import unpack_rows
from ..signatures import Step

router = APIRouter(tags=["Map"])

Packed = Annotated[str, Query(description="As in the map's address, after a lasso or a box.")]


@router.get("/api/experiments/{name}")
def experiment_summary(chosen: Chosen) -> Summary:
    """Both runs' losses and measures with their chance levels, overall, by class and by step."""
    return summarise(chosen.experiment, chosen.labels)


@router.get("/api/experiments/{name}/map", response_model=WordMap)
def experiment_map(
    request: Request,
    chosen: Chosen,
    shown: ChosenToShow,
    projection: Projection = "pca",
    censored: Annotated[bool, Query(description="As on the pages, even with the key.")] = False,
) -> Response:
    """Every mapped word's place at every recorded step."""
    chosen = shown if censored else chosen
    packed = _packed_map(chosen.experiment, chosen.labels, projection)
    return packed.response(request, {"Cache-Control": "no-cache"})


@router.get("/api/spaces/{name}/region")
def space_region(chosen: Chosen, region: Packed, step: Step = None) -> Region:
    """A region's words, and their mean cosine against that of random sets of the map's words."""
    space = chosen.space_at(step)
    with blaming("region"):
        rows = unpack_rows(region)
    if space.sentences:
        return examine_texts(space, rows, chosen.labels)
    return examine_region(space, rows, chosen.mapper.rows, chosen.labels)


@router.get("/api/spaces/{name}/region.csv", response_class=Response)
def region_file(chosen: ChosenToShow, region: Packed) -> Response:
    """A region's words with their classes, for a spreadsheet."""
    text = io.StringIO()
    rows = (
        (member.word, class_name(member.label or ""))
        for member in space_region(chosen, region).words
    )
    csv.writer(text).writerows([(chosen.space.item, "class"), *(map(as_text, row) for row in rows)])
    return attachment("region.csv", iter([text.getvalue().encode("utf-8-sig")]), "text/csv")


@lru_cache(4)
def _packed_map(
    experiment: Experiment, labels: LabelSet | None, projection: Projection
) -> Compressed:
    return Compressed.of(to_json(word_map(experiment, labels, projection)), "application/json")
