"""Attention weights as a grid."""

import base64
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...model.arrays import Floats
from ...model.experiment.record import RunName
from ...model.results.attention import Attention
from .figure import Figure, named_ticks
from .style import HEAT, INK

MOST_TICKS = 40
THUMBNAIL_CELLS = 24


@dataclass(frozen=True)
class Thumbnails:
    size: int
    cells: str
    """One byte a cell, head after head, in base 64. `static/heads.js` paints them."""


def thumbnails(weights: Floats) -> Thumbnails:
    """Where cells are merged the largest stays, so that a thin diagonal survives."""
    edges = np.arange(0, weights.shape[-1], math.ceil(weights.shape[-1] / THUMBNAIL_CELLS))
    cells = (weights.astype(np.float32) * 255).round().astype(np.uint8)
    for axis in (-1, -2):
        cells = np.maximum.reduceat(cells, edges, axis=axis)
    return Thumbnails(len(edges), base64.b64encode(cells.tobytes()).decode())


def heatmap(
    id: str, title: str, tokens: Sequence[str], weights: Sequence[Sequence[float]], row: int
) -> Figure:
    """Rows attend to columns. Masked cells are left blank, so that they differ from zero."""
    size = len(tokens)
    cells = [
        [round(weight, 4) for weight in its[: query + 1]] + [None] * (size - query - 1)
        for query, its in enumerate(weights)
    ]
    gap = 2 if size <= 24 else 0
    trace = {
        "type": "heatmap",
        "z": cells,
        "zmin": 0,
        "zmax": 1,
        "colorscale": HEAT,
        "xgap": gap,
        "ygap": gap,
        "hoverongaps": False,
        "hovertemplate": "%{y} → %{x}: <b>%{z:.1%}</b><extra></extra>",
        "colorbar": {"thickness": 9, "len": 0.5, "y": 1, "yanchor": "top", "outlinewidth": 0}
        | {"tickformat": ".0%", "dtick": 0.5, "x": 0.94},
    }
    # Hover text takes its words from the ticks, so a long sentence keeps them, unseen.
    ticks = named_ticks(tokens) | {
        "ticks": "",
        "constrain": "domain",
        "fixedrange": size <= MOST_TICKS,
    }
    if size > MOST_TICKS:
        ticks |= {"showticklabels": False, "automargin": False}
    elif size > 16:
        ticks["tickfont"] = {"size": min(13, 330 // size)}
    outline = {"x0": -0.5, "x1": row + 0.5, "y0": row - 0.5, "y1": row + 0.5}
    layout = {
        "xaxis": ticks
        | {
            "range": [-0.55, size - 0.45],
            "tickangle": 0 if size <= 4 else -45 if size <= 24 else -90,
        },
        "yaxis": ticks | {"range": [size - 0.45, -0.55]},
        "shapes": [outline | {"type": "rect", "line": {"color": INK, "width": 2}}],
        "hovermode": "closest",
    }
    return Figure(id, title, ("word", "attends to", "weight"), [trace], layout)


def attention_heatmaps(attention: Attention) -> dict[RunName, Figure]:
    tokens = [token.text if token.known else f"{token.text} (?)" for token in attention.tokens]
    return {
        run: heatmap(
            f"heatmap-{run}",
            f"Attention weights, {run} run",
            tokens,
            its.weights,
            attention.position,
        )
        for run, its in attention.runs.items()
    }
