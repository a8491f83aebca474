"""Attention weights as a grid."""

import base64
import math
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten

import numpy as np

from ...model.arrays import Floats
from ...model.experiment.record import RunName
from ...model.results.attention import Attention
from ...model.text.direction import is_right_to_left
from .figure import Figure, word_axis
from .style import HEAT, INK

ZOOMS_ABOVE = 12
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
    across = word_axis(tokens, -0.55, size - 0.45) | {"ticks": "", "constrain": "domain"}
    is_mirrored = is_right_to_left(tokens)
    is_small = size <= 24
    gap = 2 if is_small else 0
    # In the blank corner it takes no room. A large grid may scroll, and hide its far edge.
    key_at = {"x": 0.02} if is_mirrored else {"x": 1 if is_small else 0.9, "xanchor": "right"}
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
        "showscale": size > 1,  # one cell leaves no blank corner
        "colorbar": {"thickness": 9, "len": 0.5, "y": 1, "yanchor": "top", "outlinewidth": 0}
        | {"tickformat": ".0%", "dtick": 0.5, **key_at},
    }
    outline = {"x0": -0.5, "x1": row + 0.5, "y0": row - 0.5, "y1": row + 0.5}
    layout = {
        "xaxis": across | {"tickangle": 0 if size <= 4 else -45 if size <= 14 else -90},
        "yaxis": across
        | {"range": [size - 0.45, -0.55], "side": "right" if is_mirrored else "left"},
        "shapes": [outline | {"type": "rect", "line": {"color": INK, "width": 2}}],
        "hovermode": "closest",
    }
    return Figure(
        id,
        f"{title}, on “{shorten(' '.join(tokens), 50, placeholder=' …')}”",
        ("word", "attends to", "weight"),
        [trace],
        layout,
        zoom="heatmap" if size > ZOOMS_ABOVE else None,
        words_across=size,
    )


def attention_heatmaps(attention: Attention) -> dict[RunName, Figure]:
    tokens = [token.text if token.known else f"{token.text} (?)" for token in attention.tokens]
    return {
        run: heatmap(
            f"heatmap-{run}",
            f"Attention weights, {run} run at step {attention.step:,}",
            tokens,
            its.weights,
            attention.position,
        )
        for run, its in attention.runs.items()
    }
