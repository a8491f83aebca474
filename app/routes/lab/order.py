"""Order: shuffled text, with the position table on and off."""

from fastapi import Response

from ....model.lab.experiments.order import OrderResult
from ...figures.figure import Figure, Spec
from ...figures.style import ACCENT, INK
from ...rendering.page import Page
from ...views import site
from ..showing import shows
from .asking import lab_page


@shows(site.ORDER)
async def order_page(page: Page) -> Response:
    return await lab_page(page, lambda result: {"figures": order_figures(result)})


def order_figures(result: OrderResult) -> dict[str, Figure]:
    """Each gap as a share of its output's size, on a log scale, so that rounding noise shows."""

    def figure(side: str, title: str) -> Figure:
        def line(name: str, part: str, style: Spec) -> Spec:
            shares = [
                getattr(getattr(layer, f"{part}_gap"), side)
                / max(getattr(getattr(layer, f"{part}_scale"), side), 1e-30)
                for layer in result.layers
            ]
            layers = [layer.layer for layer in result.layers]
            y = [max(share, 1e-8) for share in shares]
            return {"name": name, "x": layers, "y": y, "mode": "lines+markers"} | style

        data = [
            line(
                "attention step",
                "attention",
                {"line": {"color": INK, "width": 2.5}, "marker": {"size": 8}},
            ),
            line(
                "whole layer",
                "block",
                {
                    "line": {"color": ACCENT, "width": 1.5, "dash": "dot"},
                    "marker": {"size": 5, "symbol": "square"},
                },
            ),
        ]
        ticks = {"tickvals": [1e-7, 1e-4, 1e-2, 1], "ticktext": ["rounding", "0.01%", "1%", "100%"]}
        layout = {
            "xaxis": {"title": {"text": "layer"}, "showgrid": False},
            "yaxis": ticks | {"type": "log", "range": [-8.3, 0.9], "hoverformat": ".2~%"},
            "showlegend": True,
        }
        return Figure(f"order-{side}", title, ("output", "layer", "change"), data, layout)

    return {
        side: figure(side, f"How much shuffling changes each layer, {side.replace('_', ' ')}")
        for side in ("with_positions", "without_positions")
    }
