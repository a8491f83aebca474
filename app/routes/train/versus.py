"""Side by side: two experiments' measures."""

from fastapi import APIRouter, Response

from ....model.errors import blaming
from ....model.evidence.verdicts import RULE
from ....model.results.summary import summarise
from ....model.results.versus import Versus, is_comparable, versus, what_differs
from ...figures.curves import summary_measures
from ...rendering.page import Page
from ...rendering.responses import Context, render
from ...rendering.selection import LabelsName, choose_if_there
from ...services import Served
from ...views.parameters import FIRST_EXPERIMENT, SECOND_EXPERIMENT
from ...views.site import VERSUS
from ..showing import shows

router = APIRouter(tags=["Experiments"])


@shows(VERSUS)
def versus_page(page: Page) -> Response:
    a, b = page.value(FIRST_EXPERIMENT), page.value(SECOND_EXPERIMENT)

    def result() -> Context:
        both = versus_result(page.services, a, b, page.chosen.labels_name)
        titles = page.library.label_set_titles(page.library.space(a))
        titles |= page.library.label_set_titles(page.library.space(b))
        used = [side.labels.name for side in both.experiments if side.labels]
        return {
            "result": versus(*both.experiments, page.listings.title),
            "rule": RULE,
            "is_comparable": is_comparable(*both.experiments),
            "difference": what_differs(*both.experiments),
            "label_sets": titles,
            "chosen_labels": page.chosen.labels_name
            if page.chosen.labels_name in used
            else [*used, ""][0],
            "measures": [
                summary_measures(side, f"side-{at}") for at, side in enumerate(both.experiments)
            ],
        }

    return render(page, result, a=a, b=b)


@router.get("/api/versus")
def versus_result(services: Served, a: str, b: str, labels: LabelsName = None) -> Versus:
    """Two experiments' measures side by side. One that lacks the label set uses its main one."""
    sides = []
    for field, name in {"a": a, "b": b}.items():
        with blaming(field):
            services.library.open(name)
        sides.append(choose_if_there(services.library, name, labels))
    first, second = (summarise(side.experiment, side.labels) for side in sides)
    return versus(first, second)
