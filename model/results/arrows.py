"""A sum of words, or a query and its keys, as arrows on one flat slice of the space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..vectors.space import Space
from ..vectors.sums import Term, as_analogy, steps
from ..vectors.table import RunName
from .numbers import percent

PlanePoint = tuple[float, float]

MOST_NAMED = 3
"""A longer chain has no room for its words, so its arrows are numbered."""


@dataclass(frozen=True)
class Arrow:
    name: str
    start: PlanePoint
    end: PlanePoint


@dataclass(frozen=True)
class Spot:
    word: str
    place: PlanePoint


@dataclass(frozen=True)
class Drawing:
    plane: str
    """What the flat picture leaves out, as a sentence."""
    arrows: list[Arrow]
    """The last one ends at the sum."""
    inputs: list[Spot]
    """An analogy's a, b and c. In other sums the arrows are the words."""
    answer: Spot
    """The answer's projection onto the plane."""
    answer_off_plane: float


def draw(space: Space, run: RunName, terms: Sequence[Term], answer: str) -> Drawing:
    table, index = space.runs[run], space.word_list.index
    found = answer, table.unit(index[answer])
    if analogy := as_analogy(terms):
        return _parallelogram(analogy, table.unit([index[word] for word in analogy]), *found)
    return _chain(terms, steps(terms, space.word_list, table), *found)


def _parallelogram(words: Sequence[str], unit: Floats, answer: str, vector: Floats) -> Drawing:
    """Three points fix a plane, and b − a + c lies in it too."""
    plane = _plane(unit[1] - unit[0], unit[2] - unit[0])
    a, b, c, total = (
        _place(point - unit[0], plane) for point in (*unit, unit[1] - unit[0] + unit[2])
    )
    off, step = _distance(vector - unit[0], plane), f"{words[1]} − {words[0]}"
    return Drawing(
        _flatness(answer, off),
        [Arrow(step, a, b), Arrow(step, c, total)],
        [Spot(word, place) for word, place in zip(words, (a, b, c), strict=True)],
        Spot(answer, _place(vector - unit[0], plane)),
        off,
    )


def _chain(terms: Sequence[Term], signed: Floats, answer: str, vector: Floats) -> Drawing:
    """Tip to tail. Across is the sum's direction, and up is where the arrows stray most from it."""
    total = signed.sum(axis=0)
    across = total / max(float(np.linalg.norm(total)), 1e-12)
    up = _widest_beside(across, signed)
    plane = _plane(across, up if signed[0] @ up >= 0 else -up)
    stops = [(0.0, 0.0), *(_place(stop, plane) for stop in signed.cumsum(axis=0))]
    kept = float(np.linalg.norm(signed @ plane, axis=1).mean())
    shrunk = f" The arrows show only {percent(kept)} of their length." if kept <= 0.995 else ""
    off = _distance(vector, plane)
    names, key = [f"{'+' if term.sign > 0 else '−'} {term.word}" for term in terms], ""
    if len(names) > MOST_NAMED:
        numbered = (f"({at}) {name}" for at, name in enumerate(names, 1))
        key = f" The steps are {', '.join(numbered)}."
        names = [str(at + 1) for at in range(len(names))]
    return Drawing(
        _flatness(answer, off) + shrunk + key,
        [Arrow(*arrow) for arrow in zip(names, stops, stops[1:], strict=False)],
        [],
        Spot(answer, _place(vector, plane)),
        off,
    )


def key_places(query: Sequence[float], keys: Sequence[Sequence[float]]) -> list[PlanePoint]:
    """Each key less the keys' average, which moves every score alike and so changes no weight.

    Across is the query's way among those keys, so a key's place there is in exact proportion to
    its lead in score. Up is where the keys differ most otherwise. Three keys lie wholly in it.
    """
    centred = np.array(keys) - np.mean(keys, axis=0)
    towards = np.linalg.lstsq(centred, centred @ np.array(query), rcond=1e-6)[0]
    across = towards / max(float(np.linalg.norm(towards)), 1e-12)
    plane = _plane(across, _widest_beside(across, centred))
    return [(x, y) for x, y in (centred @ plane).round(4).tolist()]


def _widest_beside(across: Floats, vectors: Floats) -> Floats:
    rest = vectors - np.outer(vectors @ across, across)
    direction: Floats = np.linalg.svd(rest, full_matrices=False)[2][0]
    return direction


def _flatness(answer: str, off: float) -> str:
    if off < 0.005:
        return f"“{answer}” is just as far from the sum as it looks."
    return f"The picture is flat, so “{answer}” is further from the sum than it looks."


def _plane(across: Floats, up: Floats) -> Floats:
    """(D, 2), at right angles and of length 1, even if the two are parallel or zero."""
    directions, lengths = np.linalg.qr(np.stack([across, up], axis=1))
    plane: Floats = directions * np.where(lengths.diagonal() < 0, -1, 1)
    return plane


def _place(vector: Floats, plane: Floats) -> PlanePoint:
    x, y = (vector @ plane).tolist()
    return round(x, 4), round(y, 4)


def _distance(vector: Floats, plane: Floats) -> float:
    return float(np.linalg.norm(vector - plane @ (vector @ plane)))
