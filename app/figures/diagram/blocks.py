"""The diagram's middle: one block opened wide, with the others drawn small before and after it."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ....model.results.numbers import percent
from ..svg import label, largest_of, tag
from .canvas import Point
from .drawing import ACROSS, Drawing

SMALL_BLOCKS = 204
"""The length that all the closed blocks share."""
WIDEST_FAN = 44
NAMED_SOURCES = 4
LINE = 13


def draw_blocks(drawing: Drawing) -> None:
    canvas, opened, layers = drawing.canvas, drawing.journey.layer, drawing.shape.layers
    start, before = drawing.along, SMALL_BLOCKS * opened / max(layers - 1, 1)
    _small_blocks(drawing, range(opened), before)
    frame_start = drawing.along
    _attention(drawing)
    if not drawing.shape.units:
        return
    _feed_forward(drawing)
    frame = canvas.box("frame", (frame_start, 1), (drawing.along - frame_start, ACROSS - 2), 10)
    corner = (drawing.along - 16, 38) if canvas.is_upright else (frame_start + 36, ACROSS - 18)
    frame += canvas.text("note", corner, f"block {opened}")
    drawing.along += 5
    _small_blocks(drawing, range(opened + 1, layers), SMALL_BLOCKS - before)
    end = drawing.along - 6 if opened + 1 < layers else frame_start + 1
    drawing.under += [drawing.other_lanes(start, end), frame]


def _small_blocks(drawing: Drawing, layers: range, length: float) -> None:
    canvas, journey, marks = drawing.canvas, drawing.journey, drawing.marks["blocks"]
    if not layers:
        return
    if length >= SMALL_BLOCKS / 2:
        drawing.name("blocks", length, needs_room=True)
    pitch, dots = length / len(layers), defaultdict[float, list[Point]](list)
    fin_scale = _fin_scale(drawing)
    for layer in layers:
        start = drawing.along
        for lane, weight in zip(drawing.lanes, journey.mean_weights[layer].tolist(), strict=True):
            size = round(min(pitch * 1.2, 14) * math.sqrt(weight) * 2) / 2
            dots[size].append((start + pitch * 0.28, lane))
        for second, kind in enumerate(("attention", "feed-forward")):
            side, begins = (-1, 1)[second], start + pitch * 0.2 * second
            edge = drawing.width(journey.stream[2 * layer + 1 + second]) / 2
            reach = edge + drawing.width(journey.added[f"{kind}-{layer}"]) * fin_scale
            base, tip = (drawing.road_at + side * away for away in (edge * 0.6, reach))
            marks.append(canvas.fin(kind, begins, begins + min(pitch, 24), base, tip))
        drawing.along += pitch
        drawing.road.append((drawing.along, journey.stream[2 * layer + 2]))
        if pitch >= 15 or layer % 5 == 0:
            marks.append(canvas.text("note", (start + pitch * 0.45, ACROSS - 18), str(layer)))
        drawing.pick((start, 6), (pitch, ACROSS - 12), f"Open block {layer}", layer=layer)
    marks += [canvas.dots("attention", points, size) for size, points in dots.items() if size]
    drawing.along += 4


def _fin_scale(drawing: Drawing) -> float:
    """One scale for every block, at which no attention fin reaches the other tokens' lanes."""
    journey, room = drawing.journey, drawing.road_at - drawing.lanes[-1] - 2
    scales = (
        (room - drawing.width(journey.stream[2 * layer + 1]) / 2)
        / max(drawing.width(journey.added[f"attention-{layer}"]), 1e-9)
        for layer in range(drawing.shape.layers)
    )
    return min(1.5, *scales)


def _attention(drawing: Drawing) -> None:
    canvas, journey, marks = drawing.canvas, drawing.journey, drawing.marks["attention"]
    shape, start, own_lane = drawing.shape, drawing.along, drawing.lanes[-1]
    before, after = journey.stream[2 * journey.layer : 2 * journey.layer + 2]
    names_end = start + (canvas.length(168, 150) if drawing.earlier else 88 if shape.norm else 72)
    reads = names_end + (12 if shape.norm else 4)

    copied = drawing.marks["norm" if shape.norm else "attention"]
    branch = [(start - 2, drawing.road_at), (start + 30, own_lane), (reads, own_lane)]
    copied += [drawing.other_lanes(start, reads), *drawing.stream("stream copy", 3, *branch)]
    if shape.norm:
        drawing.name("norm", 2 * (reads - start - 24))
        drawing.norm((reads - 8, drawing.lanes[0] - 10), own_lane - drawing.lanes[0] + 20)
    # On a phone, the one-head model has room for this name only beyond the head.
    drawing.along = reads + canvas.length(10, 10 if shape.norm else 52)
    drawing.name("attention", 120 if shape.norm else 60)

    meets = (reads + canvas.length(78, 44), (drawing.lanes[0] + own_lane) / 2)
    edge = meets[1] - WIDEST_FAN / 2
    for lane, weight in zip(drawing.lanes, journey.weights, strict=True):
        width = weight * WIDEST_FAN
        ribbon = drawing.stream("attention", width, (reads, lane), (meets[0], edge + width / 2))
        marks += ribbon if weight > 0.1 else ribbon[:1]
        edge += width
    marks += _named_sources(drawing, names_end)

    joins = meets[0] + canvas.length(50, 40)
    added = drawing.width(journey.added[f"attention-{journey.layer}"])
    marks += drawing.stream("attention", added, (meets[0] + 8, meets[1]), (joins, drawing.road_at))
    for behind in reversed(range(min(shape.heads, 4))):
        corner = (meets[0] + 2.5 * behind, meets[1] - WIDEST_FAN / 2 - 3 - 2.5 * behind)
        marks.append(canvas.box("head", corner, (9, WIDEST_FAN + 6), 3))
    if shape.heads > 1:
        spot = (meets[0] + 26, 54) if canvas.is_upright else (meets[0] + 26, meets[1] - 44)
        marks.append(canvas.text("note", spot, f"one of {shape.heads} heads"))
    drawing.join(joins, before, after)
    # On a phone, this has to fit between the names of two stages.
    along = start + 78 if canvas.is_upright and shape.norm else (start + joins) / 2
    beside = (along, drawing.road_at + 12 + drawing.width(before) / 2)
    drawing.over.append(canvas.text("note", beside, "residual stream", turns=True))
    drawing.along = joins + 8


def _named_sources(drawing: Drawing, end: float) -> Iterator[str]:
    """The tokens with the largest gain and weights, as far as their names do not collide."""
    journey, earlier, named = drawing.journey, drawing.earlier, list[float]()
    first = [int(np.subtract(journey.weights, earlier.weights).argmax())] if earlier else []
    for at in [*first, *np.argsort(journey.weights)[::-1][:NAMED_SOURCES].tolist()]:
        spots, weight = [drawing.lanes[at] + nudge for nudge in (0, -3, 3)], journey.weights[at]
        free = [spot for spot in spots if all(abs(spot - other) >= LINE for other in named)]
        if weight < 0.005 or not free:
            continue
        named.append(free[0])
        share = percent(weight)
        if earlier:
            share = f"{percent(earlier.weights[at], 1)} → {percent(weight, 1)}"
        said = f"{label(journey.tokens[at], 7)} <tspan>{share}</tspan>"
        yield drawing.canvas.text("source-name", (end, free[0]), said, "end", turns=True)


def _feed_forward(drawing: Drawing) -> None:
    """Its outline is as many times wider in the middle as the layer is."""
    canvas, journey, marks = drawing.canvas, drawing.journey, drawing.marks["feed-forward"]
    drawing.name("feed-forward", 112)
    start, middle = drawing.along, ACROSS - 52
    sizes = drawing.shape.width, drawing.shape.units
    narrow, wide = (88 * size / max(sizes) for size in sizes)

    branch = [(start, drawing.road_at), (start + 24, middle)]
    drawing.marks["norm"] += drawing.stream("stream copy", 3, *branch)
    drawing.norm((start + 20, middle - narrow / 2 - 4), narrow + 8)
    stops = ((28, narrow), (46, wide), (62, wide), (80, narrow))
    outline = ((start + along, middle, width) for along, width in stops)
    marks.append(canvas.ribbon("feed-forward faint", *outline))
    units = np.abs(journey.units)[:, None]
    corner, size = (start + 47, middle - wide / 2 + 2), (16, (wide - 4) / len(units))
    marks.append(tag("g", "units", canvas.cells(units, largest_of(units), corner, size)))

    added = drawing.width(journey.added[f"feed-forward-{journey.layer}"])
    marks.append(drawing.pulse((start + 28, middle), (start + 80, middle)))
    marks += drawing.stream(
        "feed-forward", added, (start + 79, middle), (start + 108, drawing.road_at)
    )
    drawing.join(start + 108, *journey.stream[2 * journey.layer + 1 : 2 * journey.layer + 3])
    drawing.along = start + 122
