"""Finds room for the words written on a drawing, so that none lies on another."""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from unicodedata import east_asian_width

from .figure import Spec, literal, shortened
from .style import INK

Point = tuple[float, float]
Box = tuple[float, float, float, float]

# In pixels, on a phone. On a larger chart each word only takes less of the drawing.
SMALLEST = (290, 240)
_LETTER, _LINE, _GAP = 7.2, 21, 9
_BOLD_LETTER = 10
_GAPS = range(_GAP, 5 * _LINE, _LINE // 2)
_SIDES = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
_X_ANCHORS, _Y_ANCHORS = ("center", "left", "right"), ("middle", "bottom", "top")


@dataclass
class Sheet:
    """A drawing with one scale on both axes."""

    across: Point
    up: Point
    _words: list[Box] = field(default_factory=list)
    _ink: list[Point] = field(default_factory=list)
    """Dots along its lines, as (y, x) from the lowest up."""

    @property
    def layout(self) -> Spec:
        hidden = {"visible": False, "constrain": "domain"}
        return {
            "xaxis": hidden | {"range": list(self.across)},
            "yaxis": hidden | {"range": list(self.up), "scaleanchor": "x"},
            "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
            "hovermode": False,
        }

    def avoid(self, start: Point, end: Point) -> None:
        """A line that words should keep off, if they can."""
        (x, y), (to_x, to_y) = self._pixels(start), self._pixels(end)
        self._ink += [(y + (to_y - y) * it / 24, x + (to_x - x) * it / 24) for it in range(25)]
        self._ink.sort()

    def write(
        self,
        text: str,
        at: Point,
        colour: str = INK,
        bold: bool = True,
        sides: Sequence[tuple[int, int]] = _SIDES,
    ) -> Spec:
        """An annotation beside the point, on the first of the sides that has room."""
        text, (x, y) = shortened(text), self._pixels(at)
        letters = sum(1 + (it in "mwMW" or east_asian_width(it) in "WF") * 0.6 for it in text)
        width = (_BOLD_LETTER if bold else _LETTER) * letters + 4

        def box(right: int, above: int, gap: int) -> Box:
            left = x + right * _GAP + (right - 1) * width / 2
            bottom = y + above * gap + (above - 1) * _LINE / 2
            return left, bottom, left + width, bottom + _LINE

        least, best = math.inf, (*sides[0], _GAP)
        for gap, (right, above) in product(_GAPS, dict.fromkeys((*sides, *_SIDES))):
            if gap / 4 >= least:
                break  # the distance alone costs more, here and further out
            if (cost := self._cost(box(right, above, gap), least - gap / 4) + gap / 4) < least:
                least, best = cost, (right, above, gap)
        right, above, gap = best
        self._words.append(box(right, above, gap))
        return {
            "x": at[0],
            "y": at[1],
            "text": f'<b style="font-size:120%">{literal(text)}</b>' if bold else literal(text),
            "font": {"color": colour},
            "xanchor": _X_ANCHORS[right],
            "yanchor": _Y_ANCHORS[above],
            "xshift": right * _GAP,
            "yshift": above * gap,
        }

    def _cost(self, box: Box, too_much: float) -> float:
        left, bottom, right, top = box
        width, height = self._pixels((self.across[1], self.up[1]))
        outside = max(-left, 0) + max(right - width, 0) + max(-bottom, 0) + max(top - height, 0)
        words = sum(
            left < it[2] and it[0] < right and bottom < it[3] and it[1] < top for it in self._words
        )
        if (cost := 1000 * words + 5 * outside) >= too_much:
            return cost
        level = self._ink[bisect(self._ink, (bottom - 2, math.inf)) : bisect(self._ink, (top + 2,))]
        return cost + sum(left - 2 < x < right + 2 for _, x in level)

    def _pixels(self, point: Point) -> Point:
        (left, right), (bottom, top) = self.across, self.up
        scale = min(SMALLEST[0] / (right - left), SMALLEST[1] / (top - bottom))
        return (point[0] - left) * scale, (point[1] - bottom) * scale
