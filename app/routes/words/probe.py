"""Probe: what a linear classifier reads from the vectors."""

from fastapi import APIRouter, Response

from ....model.results.probe import Probe, examine_probe
from ...figures.bars import probe_bars
from ...rendering.page import Page
from ...rendering.responses import render
from ...rendering.selection import Chosen
from ...views.parameters import CELL
from ...views.site import PROBE
from ..showing import shows

router = APIRouter(tags=["Probe"])


@shows(router, PROBE)
def probe_page(page: Page) -> Response:
    probe = examine_probe(page.chosen.space, page.chosen.labels)
    bars = probe_bars(probe, page.chosen.palette, page.chosen.space)
    return render(page, result=probe, bars=bars, cell=probe.cell(page.value(CELL)))


@router.get("/api/experiments/{name}/probe")
def probe_result(chosen: Chosen) -> Probe:
    """Accuracy by class, the confusion matrix with its words, mixed words and mistakes."""
    return examine_probe(chosen.experiment.space(), chosen.labels)


@router.get("/api/spaces/{name}/probe")
def space_probe(chosen: Chosen) -> Probe:
    """The same for any space, beside its control."""
    return examine_probe(chosen.space, chosen.labels)
