"""Distance: from how far away does the answer follow the deciding word?"""

from itertools import zip_longest

from fastapi import Response

from ....model.lab.experiments.distance import FILLER_LENGTHS, DistanceResult
from ....model.lab.pair_form import PAIR_FIELDS, PairForm
from ...figures.figure import Figure, marked_line, named_ticks
from ...figures.style import ACCENT, INK
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views import site
from ..showing import shows
from .asking import lab_page


@shows(site.DISTANCE)
async def distance_page(page: Page) -> Response:
    def show(result: DistanceResult) -> Context:
        points = list(zip_longest(result.planned, result.points))
        return {"figures": distance_figures(result), "points": points}

    form = PairForm.filled_in(*map(page.value, PAIR_FIELDS))
    return await lab_page(
        page, show, stopped=page.asked["stop"], form=form, usual_lengths=FILLER_LENGTHS
    )


def distance_figures(result: DistanceResult) -> dict[str, Figure]:
    places = list(range(len(result.points)))
    x = named_ticks([f"{words:,}" for words in result.planned]) | {
        "range": [-0.3, len(result.planned) - 0.7],
        "title": {"text": "words in between"},
    }
    y = {"zeroline": True, "zerolinewidth": 2, "rangemode": "tozero", "hoverformat": ".2f"}
    sides = zip(result.pair.candidates, (INK, ACCENT), ("circle", "square"), strict=True)
    contrasts = [
        marked_line(
            f"should say “{answer}”",
            places,
            [point.contrasts[side] for point in result.points],
            colour,
            symbol,
            9,
        )
        for side, (answer, colour, symbol) in enumerate(sides)
    ]
    swing = marked_line("swing", places, [point.swing for point in result.points], INK, size=9)
    columns = ("series", "words in between", "nats")
    layout = {"xaxis": x, "yaxis": y, "showlegend": True}
    return {
        "swing": Figure("swing", "The swing at each distance", columns, [swing], layout),
        "contrasts": Figure(
            "contrasts", "Both contrasts at each distance", columns, contrasts, layout
        ),
    }
