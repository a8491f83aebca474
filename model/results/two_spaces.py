"""One word's neighbours in two spaces, beside the overlap that two seeds give."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Ints, largest, unit_rows
from ..errors import InputError, NotFoundError, blaming
from ..text.user_input import find_word, row_of
from ..text.word_list import WordList
from ..vectors.measures import NEIGHBOURS
from ..vectors.overlap import ComparedSpace, second_seed_table, shared, sides
from ..vectors.space import MIN_WORDS, Space
from ..vectors.table import VectorTable
from .readable import Readable
from .words import closest

MOST_MOVED = 10
CLEARLY_FEWER = 3
"""One pair of seeds is a rough guide, so a word must lose this many more neighbours than it."""
OPENING_WORD = "sea"


@dataclass(frozen=True)
class Near:
    word: str
    cosine: float
    shared: bool
    """Whether the list beside it has the word too."""


@dataclass(frozen=True)
class Overlap:
    """Between two spaces, or between two seeds of one."""

    spaces: tuple[str, str]
    shared: int
    """Of the word's ten neighbours."""
    neighbours: tuple[list[Near], list[Near]]
    average: float
    """Over all the compared words."""
    shares: list[float] = field(repr=False)
    """Of the compared words, those that keep 0, 1, … 10 neighbours."""


@dataclass(frozen=True)
class Moved:
    word: str
    shared: int
    two_seeds: int | None
    """The fewest that two seeds of either space share."""
    here: list[str]
    """Its three nearest in the first space."""
    there: list[str]


@dataclass(frozen=True)
class TwoSpaces(Readable):
    word: str
    finding: str
    common: int
    """How many words both have. Only those can be neighbours."""
    compared: int
    """The commonest of those, on which the averages and `moved` are taken."""
    chance: float
    """The average overlap of unrelated spaces."""
    between: Overlap
    own_neighbours: tuple[list[str], list[str]]
    """The word's nearest in each space, among all the words of that space."""
    two_seeds: list[Overlap]
    """For each of the two that has a second seed, the one that shares fewest first."""
    floor_unknown: list[str]
    """Those that have none."""
    moved: list[Moved]


def compare_spaces(space: Space, other: Space, word: str | None = None) -> TwoSpaces:
    """Without a word it takes “sea”, or else the one that moved most."""
    pair, both = (space, other), sides(space, other)
    common, compared = len(both[0].rows), len(both[0].compared)
    if common < MIN_WORDS:
        with blaming("other"):
            raise InputError(
                f"A comparison needs {MIN_WORDS} words that both spaces have, "
                f"and “{space.name}” and “{other.name}” share {common}."
            )
    kept = shared(both[0].near, both[1].near)
    moved = _moved(pair, both, kept)
    if word is None:
        opening = (OPENING_WORD, *(mover.word for mover in moved), space.words[both[0].rows[0]])
        word = next(candidate for candidate in opening if _place(candidate, pair, both) is not None)
    place = _find(word, pair, both)

    here, there = ((one, side, one.runs["real"]) for one, side in zip(pair, both, strict=True))
    between = _overlap(place, here, there, kept)
    floors = {
        one.name: _overlap(
            place, (one, side, table), (one, side, second_seed), side.kept_by_second_seed
        )
        for one, side, table in (here, there)
        if (second_seed := second_seed_table(one)) and side.kept_by_second_seed is not None
    }
    two_seeds = sorted(floors.values(), key=lambda overlap: (overlap.shared, overlap.average))
    word = space.words[both[0].rows[place]]

    def own(one: Space, side: ComparedSpace) -> list[str]:
        row, table = int(side.rows[place]), one.runs["real"]
        return [near.word for near in closest(table.cosines(table.rows(row)), one, None, [row])]

    return TwoSpaces(
        word,
        _finding(word, between, two_seeds, NEIGHBOURS**2 / (common - 1)),
        common,
        compared,
        NEIGHBOURS**2 / (compared - 1),
        between,
        (own(space, both[0]), own(other, both[1])),
        two_seeds,
        list(dict.fromkeys(one.name for one in pair if one.second_seed is None)),
        moved,
    )


def can_compare(space: Space, other: Space) -> bool:
    return len(sides(space, other)[0].rows) >= MIN_WORDS


_Pair = tuple[Space, Space]
_Sides = tuple[ComparedSpace, ComparedSpace]
_Source = tuple[Space, ComparedSpace, VectorTable]


def _place(typed: str, pair: _Pair, both: _Sides) -> int | None:
    """Among the common words."""
    for space, side in zip(pair, both, strict=True):
        row = row_of(typed.strip(), space.word_list)
        if row is not None and len(places := np.flatnonzero(side.rows == row)):
            return int(places[0])
    return None


@blaming("word")
def _find(typed: str, pair: _Pair, both: _Sides) -> int:
    if (place := _place(typed, pair, both)) is not None:
        return place
    common = WordList([pair[0].words[row] for row in both[0].rows[:30_000]])
    try:
        return find_word(typed, common)
    except NotFoundError as error:
        lacking = [one.name for one in pair if row_of(typed.strip(), one.word_list) is None]
        where = " or ".join(f"“{name}”" for name in lacking or [one.name for one in pair])
        said = f"“{typed.strip()}” is not in {where}, and both spaces must have it."
        raise NotFoundError(said, error.suggestions) from error


def _overlap(place: int, here: _Source, there: _Source, kept: Ints) -> Overlap:
    found = [_nearest(place, side, table) for _, side, table in (here, there)]
    in_both = found[0].keys() & found[1].keys()
    first, second = (
        [Near(space.words[side.rows[at]], cosine, at in in_both) for at, cosine in nearest.items()]
        for (space, side, _), nearest in zip((here, there), found, strict=True)
    )
    shares = np.bincount(kept, minlength=NEIGHBOURS + 1) / len(kept)
    names = here[0].name, there[0].name
    return Overlap(names, len(in_both), (first, second), float(kept.mean()), shares.tolist())


def _nearest(place: int, side: ComparedSpace, table: VectorTable) -> dict[int, float]:
    cosines = table.cosines(table.rows(int(side.rows[place])))[side.rows]
    cosines[place] = -np.inf
    return {at: float(cosines[at]) for at in largest(cosines, NEIGHBOURS).tolist()}


def _moved(pair: _Pair, both: _Sides, kept: Ints) -> list[Moved]:
    """Those that lose most beyond what a new seed costs them. Of equals, the commonest."""
    floors = [side.kept_by_second_seed for side in both if side.kept_by_second_seed is not None]
    floor = np.min(floors, axis=0) if floors else np.full_like(kept, NEIGHBOURS)
    places = np.argsort(kept - floor, kind="stable")[:MOST_MOVED]

    def three(which: int, place: int) -> list[str]:
        side = both[which]
        near = side.near[place]
        order = largest(unit_rows(side.compared[near]) @ side.compared[place], 3)
        return [pair[which].words[row] for row in side.rows[near[order]]]

    return [
        Moved(
            pair[0].words[both[0].rows[place]],
            int(kept[place]),
            int(floor[place]) if floors else None,
            three(0, place),
            three(1, place),
        )
        for place in places
        if kept[place] < floor[place]
    ]


def _finding(word: str, between: Overlap, two_seeds: list[Overlap], chance: float) -> str:
    first, second = between.spaces
    keeps = (
        f"From “{first}” to “{second}”, “{word}” keeps {between.shared or 'none'} "
        f"of its {NEIGHBOURS} neighbours"
    )
    if chance >= 1:
        keeps += f" (with so few words, chance keeps {chance:.0f})"
    if not two_seeds:
        return f"{keeps}; how many luck alone would change is unknown."
    floor = two_seeds[0]
    again = f"training “{floor.spaces[0]}” again keeps"
    if between.shared > floor.shared:
        kept = floor.shared or "none"
        return f"{keeps}, while {again} {kept}: no more change than a new seed brings."
    if floor.shared - between.shared >= CLEARLY_FEWER:
        return f"{keeps}, while {again} {floor.shared}: more change than a new seed brings."
    if between.shared == NEIGHBOURS:
        return f"{keeps}, as many as {again}."
    count = f"{'only ' if floor.shared < 5 else ''}{floor.shared}"
    if floor.shared == between.shared:
        count = "no more" if floor.shared else "none either"
    return f"{keeps}, but {again} {count}, so the change may be luck."
