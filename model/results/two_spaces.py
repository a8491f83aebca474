"""One word's neighbours in two spaces, beside the overlap that two seeds give."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import largest
from ..errors import InputError, NotFoundError, blaming
from ..questions import Parameter, Question
from ..storage.library import Library
from ..text.user_input import find_word, row_of
from ..text.word_list import WordList
from ..vectors.measures import NEIGHBOURS
from ..vectors.overlap import BothSpaces, ComparedSpace, sides
from ..vectors.space import MIN_WORDS, Space
from .inputs import WORD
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
    """How many of the word's ten neighbours are in both lists."""
    neighbours: tuple[list[Near], list[Near]]
    average: float
    """Over all the compared words."""
    shares: list[float] = field(repr=False)
    """The shares of the compared words that keep 0, 1, … 10 neighbours."""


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
    verdict: str
    """Whether the difference is more than a second seed makes, as a sentence."""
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
    """One for each space that has a second seed. The smaller overlap comes first."""
    floor_unknown: list[str]
    """The names of the spaces that have no second seed."""
    moved: list[Moved]


def compare_spaces(space: Space, other: Space, word: str | None = None) -> TwoSpaces:
    """Without a word it takes “sea”, or else the one that moved most."""
    both = here, there = sides(space, other)
    common = len(here.rows)
    if common < MIN_WORDS:
        with blaming("other"):
            raise InputError(
                f"A comparison needs {MIN_WORDS} words that both spaces have, "
                f"and “{space.name}” and “{other.name}” share {common}."
            )
    moved = _moved(here, there)
    if word is None:
        opening = (OPENING_WORD, *(mover.word for mover in moved), here.word(0))
        word = next(candidate for candidate in opening if _place(candidate, both) is not None)
    place = _find(word, both)

    between = _overlap(place, here, there)
    floors = {
        side.name: _overlap(place, side, side.second_seed) for side in both if side.second_seed
    }
    two_seeds = sorted(floors.values(), key=lambda overlap: (overlap.shared, overlap.average))

    def among_all(whole: Space, side: ComparedSpace) -> list[str]:
        row, table = int(side.rows[place]), side.table
        return [near.word for near in closest(table.cosines(table.rows(row)), whole, None, [row])]

    finding = _finding(here.word(place), between.shared, NEIGHBOURS**2 / (common - 1))
    verdict = _verdict(between.shared, two_seeds)
    if two_seeds:
        finding += f" Two trainings of the same model agree on {two_seeds[0].shared or 'none'}."
    return TwoSpaces(
        here.word(place),
        f"{finding} {verdict}",
        verdict,
        common,
        len(here.near),
        NEIGHBOURS**2 / (len(here.near) - 1),
        between,
        (among_all(space, here), among_all(other, there)),
        two_seeds,
        list(dict.fromkeys(side.name for side in both if side.second_seed is None)),
        moved,
    )


def can_compare(space: Space, other: Space) -> bool:
    return len(sides(space, other)[0].rows) >= MIN_WORDS


def _place(typed: str, both: BothSpaces) -> int | None:
    """The word's place among those that both spaces have."""
    for side in both:
        row = row_of(typed.strip(), side.words)
        if row is not None and len(places := np.flatnonzero(side.rows == row)):
            return int(places[0])
    return None


@blaming("word")
def _find(typed: str, both: BothSpaces) -> int:
    if (place := _place(typed, both)) is not None:
        return place
    common = WordList([both[0].words.words[row] for row in both[0].rows[:30_000]])
    try:
        return find_word(typed, common)
    except NotFoundError as error:
        first, second = (row_of(typed.strip(), side.words) is None for side in both)
        lacking = "neither does"
        if first != second:
            lacking = f"the {'first' if first else 'second'} one does not"
        said = f"Both models need to know the word “{typed.strip()}”, but {lacking}."
        raise NotFoundError(said, error.suggestions) from error


def _overlap(place: int, here: ComparedSpace, there: ComparedSpace) -> Overlap:
    found = {side: _nearest(place, side) for side in (here, there)}
    in_both = found[here].keys() & found[there].keys()
    first, second = (
        [Near(side.word(at), cosine, at in in_both) for at, cosine in nearest.items()]
        for side, nearest in found.items()
    )
    kept, names = here.kept_in(there), (here.name, there.name)
    shares = np.bincount(kept, minlength=NEIGHBOURS + 1) / len(kept)
    return Overlap(names, len(in_both), (first, second), float(kept.mean()), shares.tolist())


def _nearest(place: int, side: ComparedSpace) -> dict[int, float]:
    cosines = side.table.cosines(side.table.rows(int(side.rows[place])))[side.rows]
    cosines[place] = -np.inf
    return {at: float(cosines[at]) for at in largest(cosines, NEIGHBOURS).tolist()}


def _moved(here: ComparedSpace, there: ComparedSpace) -> list[Moved]:
    """The words that lose most beyond what a new seed costs them. Of equals, the commonest."""
    kept = here.kept_in(there)
    floors = [side.kept_in(side.second_seed) for side in (here, there) if side.second_seed]
    floor = np.min(floors, axis=0) if floors else np.full_like(kept, NEIGHBOURS)

    def three(side: ComparedSpace, place: int) -> list[str]:
        near = side.near[place]
        order = largest(side.table.unit(side.rows[near]) @ side.table.rows(side.rows[place]), 3)
        return [side.word(at) for at in near[order]]

    return [
        Moved(
            here.word(place),
            int(kept[place]),
            int(floor[place]) if floors else None,
            three(here, place),
            three(there, place),
        )
        for place in np.argsort(kept - floor, kind="stable")[:MOST_MOVED]
        if kept[place] < floor[place]
    ]


def _finding(word: str, shared: int, chance: float) -> str:
    count = {0: "none", NEIGHBOURS: "all"}.get(shared, str(shared))
    agree = f"agree on {count} of the {NEIGHBOURS} words most like"
    if chance >= 1:
        return (
            f"These two models {agree} “{word}”. "
            f"With so few words, they would agree on {chance:.0f} by chance."
        )
    return f"We asked two models about “{word}”, and they {agree} it."


def _verdict(shared: int, two_seeds: list[Overlap]) -> str:
    if not two_seeds:
        return "Neither model was trained twice, so we cannot tell what luck alone would change."
    floor = two_seeds[0].shared
    if shared > floor:
        return "So luck alone changes more than this."
    if floor - shared >= CLEARLY_FEWER:
        return "So the difference is probably more than luck."
    if shared == NEIGHBOURS:
        return "So luck changes nothing here either."
    return "So luck alone could change a list this much."


def _compare_with(space: Space, library: Library, other: str, word: str | None = None) -> TwoSpaces:
    """A word's neighbours in both, the words that moved most, and what two seeds share."""
    with blaming("other"):
        second = library.space(other)
    return compare_spaces(space, second, word)


OTHER_SPACE = Parameter("other", str, "", "The second space or experiment.")
COMPARISON = Question("compare", _compare_with, (WORD, OTHER_SPACE))
