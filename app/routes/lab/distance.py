"""Distance: from how far away does the answer follow the deciding word?"""

from itertools import zip_longest

from fastapi import APIRouter, Response

from ....model.lab.examples import OFFERED_PAIRS
from ....model.lab.experiments.distance import DistanceResult, of_distance
from ....model.lab.files.catalogue import DEFAULT_MODEL
from ....model.lab.questions import AskDistance
from ...figures.lab import distance_figures
from ...jobs.lab_answers import Reply
from ...rendering.page import Page
from ...rendering.responses import Context
from ...services import Served
from ...views.parameters import NEXT_WORD_MODEL, STOP
from ...views.site import DISTANCE
from ..showing import shows
from .asking import Answers, ModelName, lab_page
from .pair_form import Written, offered, written_on

router = APIRouter(tags=["Lab"])


@shows(router, DISTANCE)
async def distance_page(page: Page) -> Response:
    form, model, stop = await written_on(page), page.value(NEXT_WORD_MODEL), page.value(STOP)

    def show(result: DistanceResult | None, answers: Answers) -> Context:
        if result is None:
            return {}
        return {
            "result": result,
            "finding": of_distance(result),
            "figures": distance_figures(result),
            "points": list(zip_longest(result.planned, result.points)),
        }

    return await lab_page(
        page,
        lambda: {"sweep": AskDistance(model, form.pair())},
        show,
        stopped=stop,
        form=form,
        model=model,
        stop=stop,
        examples=offered(OFFERED_PAIRS),
    )


@router.get("/api/lab/distance")
async def distance_result(
    services: Served, form: Written, model: ModelName = DEFAULT_MODEL
) -> Reply[DistanceResult]:
    """A pair's scores with ever more filler before the question. It may take minutes."""
    return await services.lab.live_or_stored(AskDistance(model, form.pair()), of_distance)
