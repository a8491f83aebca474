"""A diagram while it is being drawn: where things lie, and what has been drawn so far."""

import math
from collections import defaultdict
from collections.abc import Callable

from markupsafe import Markup, escape

from ....model.lab.transformer.journey import Journey
from ....model.lab.transformer.stages import Stage
from ..svg import tag
from .canvas import Canvas, Point

Link = Callable[..., Markup]
"""Gives the attributes of a link that sets these parameters."""

ACROSS = 330
NAME_HEIGHT = 32


class Drawing:
    """The stages are drawn in order, and each moves `along` on by its own length."""

    def __init__(
        self,
        canvas: Canvas,
        journey: Journey,
        lit: Stage | None,
        link: Link | None,
        earlier: Journey | None,
    ) -> None:
        self.canvas, self.journey, self.link, self.earlier = canvas, journey, link, earlier
        self.lit, self.shape, self.along = lit, journey.shape, 0.0
        self.under: list[str] = []
        self.marks: defaultdict[Stage, list[str]] = defaultdict(list)
        self.over: list[str] = []
        self.picks: list[str] = []
        self.names: dict[Stage, float] = {}
        self.road: list[tuple[float, float]] = []
        """Each point at which it changes, with the vector's length there."""

        self.road_at, self._widest = (208, 46) if self.shape.units else (272, 22)
        self._longest = max(1e-9, *journey.stream, *journey.added.values())
        count, seen = len(journey.tokens), journey.position + 1
        self.row_height = min(34, ACROSS / count)
        self.rows = [ACROSS / 2 + (at - (count - 1) / 2) * self.row_height for at in range(count)]
        nearest = self.road_at - 46
        apart = min(34, (nearest - 22) / max(seen - 1, 1))
        self.lanes = [nearest - (seen - 1 - at) * apart for at in range(seen)]
        """The last is the followed token's own, which it has only where attention reads it."""

    def width(self, length: float) -> float:
        """By the square root, since a vector may end a hundred times as long as it began."""
        return self._widest * math.sqrt(length / self._longest)

    def name(self, stage: Stage, length: float, needs_room: bool = False) -> None:
        """On a phone a stage's name stands at its start, and otherwise over its middle."""
        self.names[stage] = self.along + (18 if self.canvas.is_upright else length / 2)
        self.along += (NAME_HEIGHT + 5) * (needs_room and self.canvas.is_upright)

    def pick(self, corner: Point, size: Point, hint: str, **changes: int) -> None:
        """For the pointer. The page has a list for each of these, which the keyboard can use."""
        if self.link:
            area = self.canvas.box("", corner, size, title=escape(hint))
            self.picks.append(f'<a {self.link(**changes)} tabindex="-1">{area}</a>')

    def pulse(self, *points: Point) -> str:
        """The dots that run along a stream while Play is on its stage."""
        return tag("path", "pulse", d=self.canvas.through(*points)) if self.lit else ""

    def stream(self, kind: str, width: float, *points: Point) -> list[str]:
        return [self.canvas.line(kind, *points, width=float(width)), self.pulse(*points)]

    def other_lanes(self, start: float, end: float) -> str:
        lanes = (self.canvas.through((start, lane), (end, lane)) for lane in self.lanes[:-1])
        return tag("path", "line lane", d="".join(lanes))

    def norm(self, corner: Point, across: float) -> None:
        self.marks["norm"].append(self.canvas.box("norm", corner, (8, across)))

    def join(self, along: float, before: float, after: float) -> None:
        """Where a part's output is added, and the vector's length changes."""
        self.road += [(along - 14, before), (along + 6, after)]
        self.over.append(self.canvas.box("join", (along - 8, self.road_at - 8), (16, 16), 8))
        self.over.append(self.canvas.text("join", (along, self.road_at), "+"))
