"""Probe: what a linear classifier reads from the vectors."""

from fastapi import Response

from ....model.results.probe import examine_probe
from ...figures.bars import probe_bars
from ...rendering.page import Page
from ...rendering.responses import render
from ...views.parameters import CELL
from ...views.site import PROBE
from ..showing import shows


@shows(PROBE)
def probe_page(page: Page) -> Response:
    probe = examine_probe(page.chosen.space, page.chosen.labels)
    bars = probe_bars(probe, page.chosen.palette, page.chosen.space)
    cell = probe.cell(page.value(CELL))
    return render(page, result=probe, bars=bars, cell=cell)
