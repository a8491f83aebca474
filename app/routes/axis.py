"""Axis: every word along the line between two groups of words."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ...model.evidence.axis import Axis, example_axes, lay_along
from ..figures.evidence import axis_figures
from ..rendering.page import Context, Page
from ..services import Chosen
from ..views.parameters import AXIS_END, AXIS_START
from ..views.site import AXIS
from .showing import shows

router = APIRouter(tags=["Word"])

Group = Annotated[str, Query(description="Some words, with spaces or commas between them.")]


@shows(router, AXIS)
def axis_page(page: Page) -> Response:
    examples = example_axes(page.experiment.corpus)
    typed = page.value(AXIS_START), page.value(AXIS_END)
    start, end = (own if it is None else it for it, own in zip(typed, examples[0], strict=True))

    def result() -> Context:
        axis = lay_along(page.experiment, page.labels, start, end)
        return {"result": axis, "figures": axis_figures(axis, page.experiment, page.labels)}

    offered = {
        f"{first.split()[0]} → {second.split()[0]}": {"start": first, "end": second}
        for first, second in examples
    }
    return page.render(result, start=start, end=end, examples=offered)


@router.get("/api/experiments/{name}/axis")
def axis_result(chosen: Chosen, start: Group, end: Group) -> Axis:
    """Every word's place along the axis that runs from one group of words to another."""
    return lay_along(chosen.experiment, chosen.labels, start, end)
