"""Probe: what a linear classifier reads from the vectors."""

from fastapi import APIRouter, Response

from ...model.results.probe import Probe, examine_probe
from ..figures.bars import probe_bars
from ..rendering.page import Context, Paged
from ..services import Chosen

router = APIRouter(tags=["Probe"])


@router.get("/probe", include_in_schema=False)
def probe_page(page: Paged, cell: str = "") -> Response:
    def result() -> Context:
        probe = examine_probe(page.experiment, page.labels)
        return {
            "result": probe,
            "bars": probe_bars(probe, page.palette),
            "cell": probe.cell(cell),
        }

    return page.render("probe.html", result)


@router.get("/api/experiments/{name}/probe")
def probe_result(chosen: Chosen) -> Probe:
    """Accuracy by class, the confusion matrix with its words, mixed words and mistakes."""
    return examine_probe(chosen.experiment, chosen.labels)
