"""A drawing that flows left to right on a wide screen, and top to bottom on a phone."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from ....model.arrays import Floats
from ..svg import cells, tag

Point = tuple[float, float]
"""How far along the flow, and how far across it."""
Anchor = Literal["start", "middle", "end"]


@dataclass(frozen=True)
class Canvas:
    is_upright: bool

    def xy(self, point: Point) -> Point:
        return (point[1], point[0]) if self.is_upright else point

    def length(self, level: float, upright: float) -> float:
        """A phone has less room along the flow."""
        return upright if self.is_upright else level

    def _at(self, point: Point) -> str:
        return "{:.4g} {:.4g}".format(*self.xy(point))

    def _bend(self, start: Point, end: Point) -> str:
        """It leaves and arrives in the direction of the flow."""
        middle = (start[0] + end[0]) / 2
        return f"C{self._at((middle, start[1]))} {self._at((middle, end[1]))} {self._at(end)}"

    def through(self, *points: Point) -> str:
        """The outline of a path that bends smoothly from each point to the next."""
        return f"M{self._at(points[0])}" + "".join(self._bend(*pair) for pair in pairwise(points))

    def line(self, kind: str, *points: Point, width: float | None = None) -> str:
        return tag("path", f"line {kind}", d=self.through(*points), stroke_width=width)

    def ribbon(self, kind: str, *stops: tuple[float, float, float]) -> str:
        """Each stop is a point, followed by the ribbon's width there."""
        one, other = (
            [(along, mid + side * wide / 2) for along, mid, wide in stops] for side in (-1, 1)
        )
        outline = f"{self.through(*one)}L{self.through(*reversed(other))[1:]}Z"
        return tag("path", f"ribbon {kind}", d=outline)

    def fin(self, kind: str, start: float, end: float, base: float, tip: float) -> str:
        """A stream that joins a road from the side. It reaches from `base` out to `tip`."""
        waist, width = base + (tip - base) * 0.12, end - start
        outline = (
            f"M{self._at((start, tip))}L{self._at((start + width * 0.55, tip))}"
            f"Q{self._at((start + width * 0.55, waist))} {self._at((start + width * 1.25, base))}"
            f"L{self._at((start + width * 0.3, base))}"
            f"Q{self._at((start, waist))} {self._at((start, tip))}Z"
        )
        return tag("path", f"ribbon {kind}", d=outline)

    def box(self, kind: str, corner: Point, size: Point, radius: float = 4, title: str = "") -> str:
        (x, y), (width, height) = self.xy(corner), self.xy(size)
        hint = tag("title", "", title) if title else ""
        return tag("rect", kind, hint, x=x, y=y, width=width, height=height, rx=radius)

    def dots(self, kind: str, points: list[Point], width: float) -> str:
        outline = "".join(f"M{self._at(point)}h0" for point in points)
        return tag("path", f"dots {kind}", d=outline, stroke_width=width)

    def cells(self, values: Floats, largest: float, corner: Point, size: Point) -> str:
        """Each row of `values` runs along the flow. `size` is that of one cell."""
        turn = "matrix(0 1 1 0 0 0)" if self.is_upright else ""
        placed = "translate({:.4g} {:.4g})scale({:.4g} {:.4g})".format(*corner, *size)
        return cells(values, largest, turn + placed, gap=0.14)

    def text(
        self, kind: str, point: Point, content: str, anchor: Anchor = "middle", turns: bool = False
    ) -> str:
        """`content` is markup. Text that `turns` runs with the flow, and other text stays level."""
        x, y = self.xy(point)
        turn = f"rotate(90 {x:.4g} {y:.4g})" if turns and self.is_upright else None
        return tag("text", kind, content, x=x, y=y, text_anchor=anchor, transform=turn)
