"""Step by step: one word's way through the head."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ....model.experiment.record import RunName
from ....model.results.walkthrough import LOOK_UPS, OWN_WEIGHTS, Softness, Walkthrough, walk_through
from ...figures.arrows import key_figures
from ...rendering.page import Page
from ...rendering.responses import Context, render
from ...rendering.selection import Chosen
from ...views.parameters import POSITION, REAL_WEIGHTS, SHUFFLED_WEIGHTS, SOFTNESS
from ...views.site import STEPS
from ..queries import Position
from ..showing import shows
from .heatmaps import sentence_form

router = APIRouter(tags=["Attention"])

Weights = Annotated[
    tuple[float, ...], Query(description="Your own weights in this run, one a word, from 0 to 1.")
]


@shows(router, STEPS)
def steps_page(page: Page) -> Response:
    form = sentence_form(page)
    own: dict[RunName, tuple[float, ...]] = {
        "real": page.value(REAL_WEIGHTS),
        "shuffled": page.value(SHUFFLED_WEIGHTS),
    }

    def result() -> Context:
        asked = (form["text"], page.value(POSITION), page.value(SOFTNESS))
        walk = steps_result(page.chosen, *asked, *own.values())
        return {
            "result": walk,
            "own": own,
            "keys": key_figures(walk) if page.shows("arrows") else None,
            # As they were dragged: scaled to sum to 1, they would slide from under the finger.
            "sliders": {
                run: own[run] or in_run.changed_weights for run, in_run in walk.runs.items()
            },
            "look_ups": LOOK_UPS,
            "look_up": OWN_WEIGHTS if any(own.values()) else walk.softness,
        }

    return render(page, result, **form)


@router.get("/api/experiments/{name}/attention/steps")
def steps_result(
    chosen: Chosen,
    text: str,
    position: Position = None,
    softness: Softness = "trained",
    real: Weights = (),
    shuffled: Weights = (),
) -> Walkthrough:
    """Every vector on one word's way through the head, and the prediction under other weights."""
    weights: dict[RunName, tuple[float, ...]] = {"real": real, "shuffled": shuffled}
    return walk_through(chosen.experiment, chosen.labels, text, position, softness, weights)
