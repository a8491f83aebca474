"""Pieces that several of the lab's charts use. Each chart lies beside its page."""

import math
from collections.abc import Sequence

from .figure import Spec, literal


def layer_axis(count: int) -> Spec:
    return {
        "title": {"text": "layers passed"},
        "range": [-0.3, count - 0.7],
        "dtick": math.ceil(count / 13),
        "tickangle": 0,
        "showgrid": False,
    }


def marked_line(
    name: str,
    x: Sequence[int],
    y: Sequence[float],
    colour: str,
    symbol: str = "circle",
    size: int = 8,
) -> Spec:
    style = {"line": {"color": colour, "width": 2.5}, "marker": {"size": size, "symbol": symbol}}
    return {"name": literal(name), "x": x, "y": y, "mode": "lines+markers"} | style
