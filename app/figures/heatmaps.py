"""Attention weights as a grid, or as lines between words."""

import base64
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...model.arrays import Floats
from ...model.experiment.record import RunName
from ...model.results.attention import Attention
from ...model.text.direction import is_right_to_left
from .figure import Figure, Spec, named_ticks, shortened, word_axis
from .style import HEAT, INK

ZOOMS_ABOVE = 12
THUMBNAIL_CELLS = 24
_COLUMNS = ("word", "attends to", "weight")


@dataclass(frozen=True)
class Thumbnails:
    size: int
    cells: str
    """One byte a cell, head after head, in base 64. `static/heads.js` paints them."""
    across: int
    """How many stand in a row of the square picture that they are painted into."""

    def position(self, place: int) -> str:
        """Of one in that picture, as a background's in CSS."""
        row, column = divmod(place, self.across)
        return " ".join(f"{index / max(self.across - 1, 1):.4%}" for index in (column, row))


def thumbnails(weights: Floats) -> Thumbnails:
    """Where cells are merged the largest stays, so that a thin diagonal survives."""
    edges = np.arange(0, weights.shape[-1], math.ceil(weights.shape[-1] / THUMBNAIL_CELLS))
    cells = (weights.astype(np.float32) * 255).round().astype(np.uint8)
    for axis in (-1, -2):
        cells = np.maximum.reduceat(cells, edges, axis=axis)
    across = math.ceil(math.sqrt(cells.size) / len(edges))
    return Thumbnails(len(edges), base64.b64encode(cells.tobytes()).decode(), across)


def heatmap(
    id: str,
    title: str,
    tokens: Sequence[str],
    weights: Sequence[Sequence[float]],
    row: int,
    looks_ahead: bool = False,
) -> Figure:
    """Rows attend to columns."""
    size = len(tokens)
    across = word_axis(tokens, -0.55, size - 0.45) | {"ticks": "", "constrain": "domain"}
    is_mirrored = is_right_to_left(tokens)
    is_small = size <= 24
    fits_level = size * max(map(len, tokens)) <= 40 and size <= 4
    gap = 2 if is_small else 0
    # In the blank corner it takes no room. A large grid may scroll, and hide its far edge.
    key_at: Spec = {"x": 1 if is_small else 0.9, "xanchor": "right"}
    key_at = {"x": 0.02} if is_mirrored else key_at
    key_at |= {"len": 0.5, "y": 1, "yanchor": "top"}
    if looks_ahead:  # no corner is blank
        key_at = {"orientation": "h", "len": 0.5, "y": 1, "yanchor": "bottom", "ypad": 2}
    trace = {
        "type": "heatmap",
        "z": _cells(weights, looks_ahead),
        "zmin": 0,
        "zmax": 1,
        "colorscale": HEAT,
        "xgap": gap,
        "ygap": gap,
        "hoverongaps": False,
        "hovertemplate": "%{y} → %{x}: <b>%{z:.1%}</b><extra></extra>",
        "showscale": size > 1,  # one cell leaves no blank corner
        "colorbar": {"thickness": 9, "outlinewidth": 0, "tickformat": ".0%", "dtick": 0.5} | key_at,
    }
    last_seen = size - 1 if looks_ahead else row
    outline = {"x0": -0.5, "x1": last_seen + 0.5, "y0": row - 0.5, "y1": row + 0.5}
    layout = {
        "xaxis": across | {"tickangle": 0 if fits_level else -45 if size <= 14 else -90},
        "yaxis": across
        | {"range": [size - 0.45, -0.55], "side": "right" if is_mirrored else "left"},
        "shapes": [outline | {"type": "rect", "line": {"color": INK, "width": 2}}],
        "hovermode": "closest",
    }
    return Figure(
        id,
        _titled(title, tokens),
        _COLUMNS,
        [trace],
        layout,
        zoom="heatmap" if size > ZOOMS_ABOVE else None,
        words_across=size,
    )


def strands(
    id: str,
    title: str,
    tokens: Sequence[str],
    weights: Sequence[Sequence[float]],
    row: int,
    looks_ahead: bool = False,
) -> Figure:
    """The same weights as lines, from each token on the left to each that it attends to.

    `chart-look.js` makes the lines, so that a saved file can draw any head's.
    """
    words = named_ticks(tokens)
    layout = {
        "xaxis": words | {"range": [0, 1], "visible": False},
        "yaxis": words | {"range": [len(tokens) - 0.5, -0.5]},
        "hovermode": False,
    }
    trace = {"z": _cells(weights, looks_ahead)}
    return Figure(id, _titled(title, tokens), _COLUMNS, [trace], layout, strands_from=row)


def _cells(weights: Sequence[Sequence[float]], looks_ahead: bool) -> list[list[float | None]]:
    """Masked cells are left blank, so that they differ from zero."""
    rows, size = np.round(np.asarray(weights, float), 4).tolist(), len(weights)
    seen = [size] * size if looks_ahead else range(1, size + 1)
    return [row[:count] + [None] * (size - count) for row, count in zip(rows, seen, strict=True)]


def _titled(title: str, tokens: Sequence[str]) -> str:
    return f"{title}, on “{shortened(' '.join(tokens), 50)}”"


def attention_heatmaps(attention: Attention) -> dict[RunName, Figure]:
    tokens = [token.marked for token in attention.tokens]
    return {
        run: heatmap(
            f"heatmap-{run}",
            f"Attention weights, trained on {run} sentences for {attention.step:,} steps",
            tokens,
            in_run.weights,
            attention.position,
        )
        for run, in_run in attention.runs.items()
    }
