"""Order: shuffled text, with the position table on and off."""

from fastapi import Response

from ....model.lab.experiments.order import ROUNDING, OnAndOff, OrderResult
from ...figures.figure import Figure, marked_line
from ...figures.style import ACCENT, INK
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views import site
from ..showing import shows
from .asking import lab_page


@shows(site.ORDER)
async def order_page(page: Page) -> Response:
    def show(result: OrderResult) -> Context:
        sides = ("with_positions", "without_positions")
        changes = {side: _changes(result, side) for side in sides}
        return {
            "changes": {side: (first[0], whole[-1]) for side, (first, whole) in changes.items()},
            "figures": {side: order_figure(side, *changes[side]) for side in sides},
        }

    return await lab_page(page, show, rounding=ROUNDING)


def _changes(result: OrderResult, side: str) -> tuple[list[float], list[float]]:
    """Each attention step's gap, and each whole layer's, as a share of its output's size."""

    def share(gap: OnAndOff, scale: OnAndOff) -> float:
        return max(float(getattr(gap, side) / max(getattr(scale, side), 1e-30)), 1e-8)

    return (
        [share(layer.attention_gap, layer.attention_scale) for layer in result.layers],
        [share(layer.block_gap, layer.block_scale) for layer in result.layers],
    )


def order_figure(side: str, attention: list[float], whole: list[float]) -> Figure:
    """On a log scale, so that rounding noise shows."""
    layers = range(len(whole))
    data = [
        marked_line("attention step", layers, attention, INK),
        marked_line("whole layer", layers, whole, ACCENT, "square", 5, width=1.5, dash="dot"),
    ]
    ticks = {"tickvals": [1e-7, 1e-4, 1e-2, 1], "ticktext": ["about 0", "0.01%", "1%", "100%"]}
    layout = {
        "xaxis": {"title": {"text": "layer"}, "showgrid": False},
        "yaxis": ticks | {"type": "log", "range": [-8.3, 0.9], "hoverformat": ".2~%"},
        "showlegend": True,
    }
    title = f"How much shuffling changes each layer, {side.replace('_', ' ')}"
    return Figure(f"order-{side}", title, ("output", "layer", "change"), data, layout)
