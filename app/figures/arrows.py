"""Words as arrows: the angle between two, a sum of several, and a query among its keys."""

import math
from collections.abc import Sequence

from ...model.results.arithmetic import Arithmetic
from ...model.results.arrows import Drawing, key_places
from ...model.results.luck import Histogram
from ...model.results.numbers import percent
from ...model.results.similarity import Similarity, SimilarityInRun
from ...model.results.walkthrough import WalkInRun, Walkthrough
from ...model.vectors.space import Space
from ...model.vectors.table import RunName
from .figure import Figure, Point, Side, Spec, literal, point_label, shortened
from .style import ACCENT, INK, MUTED, RUN_COLOURS

MOST_KEYS = 5
"""Only this many keys are drawn: the ones with the most weight."""
_DECORATION = {"meta": {"decoration": True}, "showlegend": False}
_FAN = 0.8
"""How far the commonest angle of random pairs reaches, where an arrow is 1 long."""
_SMALLEST = (290, 240)
"""The size of a drawing on a phone, in pixels."""


def angle_figures(found: Similarity, space: Space) -> dict[RunName, Figure]:
    tallest = max(max(pair.random_angles.shares) for pair in found.runs.values())
    return {run: _angle(found, space, run, tallest) for run in found.runs}


def _angle(found: Similarity, space: Space, run: RunName, tallest: float) -> Figure:
    """A protractor, with the angles of random pairs as a fan behind the two words."""
    pair, colour = found.runs[run], RUN_COLOURS[run]
    tip = _on_circle(pair.degrees)
    rim = [_on_circle(degrees) for degrees in range(0, 181, 3)]
    arc = [_on_circle(pair.degrees * step / 30, 0.22) for step in range(31)]
    outward: dict[int, Side] = {-1: "above left", 0: "above", 1: "above right"}
    words = [
        _word(f"{pair.degrees:.0f}°", (0, 0), "below", "below left", colour=ACCENT),
        _word(found.a, (1, 0), "below left", "below"),
        _word(found.b, tip, outward[round(tip[0])], "above"),
    ]
    fan = {"name": "random pairs", "fill": "toself", "fillcolor": "var(--bar)", "opacity": 0.55}
    data = [
        _line(_fan(pair.random_angles, tallest), "var(--bar)", 0) | fan | {"showlegend": True},
        _line([(0, 0), *rim, (0, 0)], "var(--edge)", 1),
        *(
            _line([_on_circle(at, 0.96), _on_circle(at)], "var(--edge)", 1)
            for at in range(0, 180, 30)
        ),
        _line(arc, ACCENT, 2),
        *_angle_numbers(found, pair),
    ]
    arrows = [_arrow((0, 0), end, colour) for end in ((1, 0), tip)]
    return Figure(
        f"angle-{run}",
        f"The angle between “{found.a}” and “{found.b}”, {space.run_name(run)}",
        ("pairs", "degrees", "share of random pairs"),
        data,
        _drawing((-1.12, 1.12), (-0.24, 1.24)) | {"annotations": [*arrows, *words]},
    )


def _fan(angles: Histogram, tallest: float) -> list[Point]:
    corners: list[Point] = [(0, 0)]
    for low, high, share in zip(angles.edges, angles.edges[1:], angles.shares, strict=False):
        # A wedge's area, not its length, stands for its share.
        corners += [_on_circle(at, _FAN * math.sqrt(share / tallest)) for at in (low, high)]
    return corners


def _angle_numbers(found: Similarity, pair: SimilarityInRun) -> list[Spec]:
    """Traces that are never drawn, and only fill the chart's table of numbers."""
    random, unseen = pair.random_angles, {"mode": "none", "showlegend": False}
    return [
        unseen | {"name": literal(f"{found.a}, {found.b}"), "x": [pair.degrees], "y": [None]},
        unseen | {"name": "random pairs", "x": random.middles, "y": random.shares},
    ]


def sum_figures(found: Arithmetic, space: Space) -> dict[RunName, Figure]:
    """Both on one scale, each around its own middle."""
    boxes = {run: _extent(worked.drawing) for run, worked in found.runs.items()}
    width, height = (max(box[at][1] - box[at][0] for box in boxes.values()) for at in (0, 1))
    # Room is left around the arrows for the words.
    per_pixel = max(width / (_SMALLEST[0] - 60), height / (_SMALLEST[1] - 60), 1e-3)
    figures = {}
    for run, worked in found.runs.items():
        across, up = (
            (sum(edges) / 2 - per_pixel * pixels / 2, sum(edges) / 2 + per_pixel * pixels / 2)
            for edges, pixels in zip(boxes[run], _SMALLEST, strict=True)
        )
        data, annotations = _sum(worked.drawing, RUN_COLOURS[run])
        layout = _drawing(across, up) | {"annotations": annotations}
        title = f"{found.sum}, {space.run_name(run)}"
        figures[run] = Figure(f"sum-{run}", title, ("what", "x", "y"), data, layout)
    return figures


def _extent(drawing: Drawing) -> list[Point]:
    ends = (end for arrow in drawing.arrows for end in (arrow.start, arrow.end))
    return [(min(axis), max(axis)) for axis in zip(drawing.answer.place, *ends, strict=True)]


def _sum(drawing: Drawing, colour: str) -> tuple[list[Spec], list[Spec]]:
    steps, answer = drawing.arrows, drawing.answer
    total = steps[-1].end
    spots = list({spot.word: spot.place for spot in drawing.inputs}.items())
    # An analogy's parallelogram is closed by faint lines, and a chain by one from its start.
    first, last = steps[0], steps[-1]
    closing = [(first.start, last.start), (first.end, total)] if spots else [(first.start, total)]
    ink = MUTED if spots else colour
    words = [
        _word(answer.word, answer.place, "below", "left", colour=ACCENT),
        _word("the sum", total, "above", "below", colour=MUTED, bold=False),
        *(_word(word, at, "above" if at[1] > 0.01 else "below") for word, at in spots),
        *(
            _word(step.name, _middle(step.start, step.end), "above", colour=ink, bold=not spots)
            # An analogy takes the same step twice, and one name does for both.
            for step in steps[: 1 if spots else None]
        ),
    ]
    stops = spots or [("start", first.start), *((step.name, step.end) for step in steps[:-1])]
    data = [
        *(_line(ends, "var(--faint)", 1.5) for ends in closing),
        _line([total, answer.place], ACCENT, 1.5, "2px,4px"),
        _spots("words", stops, colour, "circle", 8),
        _spots("the sum", [("the sum", total)], colour, "circle-open", 11),
        _spots("the nearest word", [(answer.word, answer.place)], ACCENT, "star", 15),
    ]
    arrows = [_arrow(step.start, step.end, colour, 6) for step in steps if step.start != step.end]
    return data, [*arrows, *words]


def key_figures(walk: Walkthrough) -> dict[RunName, Figure]:
    words = [token.text for token in walk.tokens[: walk.position + 1]]
    return {run: _keys(words, in_run, run) for run, in_run in walk.runs.items()}


def _keys(words: Sequence[str], walk: WalkInRun, run: RunName) -> Figure:
    places = key_places(walk.query, walk.keys)
    reach = max(1e-6, *(math.hypot(*place) for place in places))
    heaviest = sorted(range(len(words)), key=lambda at: -walk.weights[at])[:MOST_KEYS]
    tips = [
        (f"{words[at]} {percent(walk.weights[at])}", (places[at][0] / reach, places[at][1] / reach))
        for at in heaviest
    ]
    query = (1.5, 0.0)
    names = [
        _word("query", query, "below", colour=ACCENT),
        *(_word(name, tip, "above" if tip[1] >= 0 else "below") for name, tip in tips),
    ]
    data = [
        _line([(-1.3, 0), query], "var(--faint)", 1.5),
        *(_line([tip, (tip[0], 0)], "var(--edge)", 1.5, "2px,4px") for _, tip in tips),
        _spots("keys", tips, RUN_COLOURS[run], "circle", 4),
    ]
    arrows = [_arrow((0, 0), query, ACCENT)]
    arrows += [_arrow((0, 0), tip, RUN_COLOURS[run]) for _, tip in tips if any(tip)]
    return Figure(
        f"keys-{run}",
        f"The query of “{words[-1]}” among the keys, {run} sentences",
        ("what", "along the query", "beside it"),
        data,
        _drawing((-1.3, 1.9), (-1.25, 1.25)) | {"annotations": [*arrows, *names]},
    )


def _drawing(across: Point, up: Point) -> Spec:
    """A layout with one scale on both axes."""
    hidden = {"visible": False, "constrain": "domain"}
    return {
        "xaxis": hidden | {"range": list(across)},
        "yaxis": hidden | {"range": list(up), "scaleanchor": "x"},
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "hovermode": False,
    }


def _word(word: str, at: Point, *sides: Side, colour: str = INK, bold: bool = True) -> Spec:
    text = literal(shortened(word))
    text = f'<b style="font-size:120%">{text}</b>' if bold else text
    return point_label(text, at, *sides, colour=colour)


def _spots(
    name: str, spots: Sequence[tuple[str, Point]], colour: str, symbol: str, size: int
) -> Spec:
    return {
        "name": name,
        "mode": "markers",
        "x": [at[0] for _, at in spots],
        "y": [at[1] for _, at in spots],
        "text": [literal(word) for word, _ in spots],
        "marker": {"color": colour, "symbol": symbol, "size": size},
    }


def _line(points: Sequence[Point], colour: str, width: float, dash: str = "solid") -> Spec:
    x, y = ([round(value, 4) for value in axis] for axis in zip(*points, strict=True))
    line = {"color": colour, "width": width, "dash": dash}
    return {"mode": "lines", "x": x, "y": y, "line": line, **_DECORATION}


def _arrow(start: Point, end: Point, colour: str, short_by: int = 0) -> Spec:
    tail = {"ax": start[0], "ay": start[1], "axref": "x", "ayref": "y"}
    look = {"arrowcolor": colour, "arrowwidth": 2.5, "arrowhead": 2, "standoff": short_by}
    return {"x": end[0], "y": end[1], "text": "", "showarrow": True, **tail, **look}


def _on_circle(degrees: float, radius: float = 1) -> Point:
    return radius * math.cos(math.radians(degrees)), radius * math.sin(math.radians(degrees))


def _middle(start: Point, end: Point) -> Point:
    return (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
