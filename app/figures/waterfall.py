"""What each part of a model adds to one answer over another, as steps that end at the total."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from ...model.experiment.record import RunName
from ...model.lab.transformer.parts import BlockResult, part_title
from ...model.results.numbers import signed
from ...model.results.words import spoken_token
from .figure import Figure, Spec, literal
from .style import INK, MUTED, PART_COLOURS

BAR_WIDTH = 0.86
MOST_BLOCKS_NUMBERED = 6
PUSHES_LISTED = 6
BIAS = "fixed liking"
"""On a page, “bias” would be read as prejudice."""


@dataclass(frozen=True)
class _Bar:
    name: str
    place: float
    base: float
    size: float

    @property
    def end(self) -> float:
        return self.base + self.size


def waterfalls(splits: Mapping[RunName, BlockResult], skipped: str | None) -> dict[RunName, Figure]:
    """All on one scale. A click on a part's bar skips it, and the `skipped` one is shaded."""
    bars = {run: _bars(split) for run, split in splits.items()}
    levels = [0, *(bar.end for own in bars.values() for bar in own)]
    margin = (max(levels) - min(levels)) * 0.16 or 1
    # Above the highest bar stand its figure and the name of the direction.
    span = [min(levels) - margin, max(levels) + 2 * margin]
    return {run: _waterfall(run, splits[run], bars[run], span, skipped) for run in splits}


def largest_pushes(split: BlockResult) -> list[tuple[str, str, float]]:
    """Each one's name, title and size, for a screen on which the waterfall's bars are too thin."""
    titles = {name: part_title(name, split.model).removeprefix("the ") for name in split.parts}
    titles |= {"embedding": "the last word itself", BIAS: "the bias, a fixed liking for one word"}
    bars = sorted(_bars(split)[:-1], key=lambda bar: -abs(bar.size))
    return [(bar.name, titles[bar.name], bar.size) for bar in bars[:PUSHES_LISTED]]


def _bars(split: BlockResult) -> list[_Bar]:
    """The first and the last two stand apart from the blocks, where their names have room."""
    apart, bars = max(len(split.parts) / 5.5, 1), [_Bar("embedding", 0, 0, split.embedding)]
    for at, (name, size) in enumerate(split.parts.items()):
        bars.append(_Bar(name, apart + at, bars[-1].end, size))
    bars.append(_Bar(BIAS, bars[-1].place + apart, bars[-1].end, split.bias))
    return [*bars, _Bar("total", bars[-1].place + apart, 0, split.contrast)]


def _waterfall(
    run: RunName, split: BlockResult, bars: list[_Bar], span: list[float], skipped: str | None
) -> Figure:
    parts, is_deep, apart = split.parts, bool(split.feed_forward), bars[1].place
    titles = [part_title(bar.name, split.model) if bar.name in parts else bar.name for bar in bars]
    colours = PART_COLOURS | {"total": "var(--stream)"}
    # One trace, since in several a click would find the nearest bar of each.
    steps = {
        "type": "bar",
        "name": run,
        "x": [bar.place for bar in bars],
        "y": [bar.size for bar in bars],
        "base": [bar.base for bar in bars],
        "width": [BAR_WIDTH if bar.name in parts else max(apart / 2.5, BAR_WIDTH) for bar in bars],
        "marker": {"color": [colours.get(bar.name.rstrip("-0123456789"), MUTED) for bar in bars]},
        "hovertext": [
            f"{title}: {signed(bar.size)}" for title, bar in zip(titles, bars, strict=True)
        ],
        "hovertemplate": "%{hovertext}<extra></extra>",
        "customdata": [
            {"part": bar.name} if is_deep and bar.name in parts else None for bar in bars
        ],
        "showlegend": False,
    }
    decoration = {"hoverinfo": "skip", "meta": {"decoration": True}}
    joins = decoration | {
        "x": [edge for bar, after in pairwise(bars) for edge in (bar.place, after.place, None)],
        "y": [edge for bar in bars[:-1] for edge in (bar.end, bar.end, None)],
        "mode": "lines",
        "line": {"color": "var(--edge)", "width": 1},
        "showlegend": False,
    }
    key = [
        decoration
        | {"name": name, "x": [None], "y": [None], "mode": "markers"}
        | {"marker": {"color": colour, "symbol": "square", "size": 11}}
        for name, colour in PART_COLOURS.items()
        if is_deep
    ]

    words = [spoken_token(guess.text) for guess in split.candidates]
    band = {"type": "rect", "layer": "below", "fillcolor": "var(--wash)", "line": {"width": 0}}
    layout = {
        "hovermode": "x",
        "showlegend": is_deep,
        "annotations": _notes(bars, words, is_deep),
        "shapes": [
            band | {"x0": bar.place - 0.6, "x1": bar.place + 0.6, "yref": "paper", "y0": 0, "y1": 1}
            for bar in bars
            if is_deep and bar.name == skipped
        ],
        "xaxis": {
            "range": [-apart * 0.6, bars[-1].place + apart * 0.6],
            "tickvals": steps["x"],
            "ticktext": ["start", *_block_numbers(split), "fixed<br>liking", "total"]
            if is_deep
            else titles,
            "whole": titles,
            "tickangle": 0,
            "showgrid": False,
            "title": {"text": "the model's blocks, first to last" if is_deep else ""},
        },
        "yaxis": {
            "range": span,
            "zeroline": True,
            "title": {"text": "lead in score", "standoff": 6},
        },
    }
    title = f"What each part adds to {' over '.join(words)}"
    return Figure(f"waterfall-{run}", title, ("run", "part", "adds"), [steps, joins, *key], layout)


def _block_numbers(split: BlockResult) -> list[str]:
    every = 2 * math.ceil(len(split.attention) / MOST_BLOCKS_NUMBERED)
    return [str(at // 2) if at % every == 0 else "" for at in range(len(split.parts))]


def _notes(bars: list[_Bar], words: list[str], is_deep: bool) -> list[Spec]:
    """Among many bars, only the largest part and the last two have room for their figures."""
    largest = max(bars[1:-2], key=lambda bar: abs(bar.size))
    named = [largest, *bars[-2:]] if is_deep else bars
    block = {largest.name: f"block {largest.name.rpartition('-')[2]}<br>"} if is_deep else {}
    corner = {"xref": "paper", "x": 0, "xanchor": "left", "yref": "paper", "font": {"color": INK}}
    return [
        *(
            {"x": bar.place, "y": max(bar.base, bar.end), "yanchor": "bottom"}
            | {"text": block.get(bar.name, "") + signed(bar.size)}
            for bar in named
        ),
        corner | {"y": 1, "yanchor": "top", "text": f"↑ toward {literal(words[0])}"},
        corner | {"y": 0, "yanchor": "bottom", "text": f"↓ toward {literal(words[1])}"},
    ]
