"""Some words picked from a map: how close they are in the full space, against random sets."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError, blaming
from ..text.labels import LabelSet
from ..text.user_input import find_words
from ..vectors.projection import MOST_MAPPED
from ..vectors.space import Space
from ..vectors.table import RunName
from .findings import SMALLEST_GAP
from .luck import RARE
from .numbers import fixed
from .readable import Readable
from .words import label_of

DRAWS = 200
MOST_WORDS = 8000
VISIBLE = 0.01
PATCH_SQUARED = 8
"""Random words in a patch at a map's rim, under three deviations out, already have a mean cosine
of about this over the number of dimensions."""
_UNCLEAR = "not clearly more alike"


@dataclass(frozen=True)
class Member:
    word: str
    label: str | None


@dataclass(frozen=True)
class Closeness:
    cosine: float
    """The mean over all pairs of the words."""
    random: float
    """The same for random sets of that size, on average."""
    as_close: int
    """How many of the random sets are as close."""


@dataclass(frozen=True)
class Region(Readable):
    finding: str
    headline: str
    """The finding without its figures."""
    draws: int
    runs: dict[RunName, Closeness]
    """Empty for one word."""
    words: list[Member]


def closeness(space: Space, words: str, labels: LabelSet | None = None) -> Region:
    """How alike the typed words are, compared with random sets of the commonest words."""
    found = find_words(words, space.word_list, MOST_WORDS)
    if found.missing:
        raise InputError(f"This vocabulary lacks “{' '.join(found.missing)[:80]}”.")
    return examine_region(
        space, found.ids, space.word_list.ids[:MOST_MAPPED], labels, is_patch=False
    )


@blaming("region")
def examine_region(
    space: Space, rows: list[int], pool: Ints, labels: LabelSet | None, is_patch: bool = True
) -> Region:
    """The random sets are drawn from `pool` and the rows themselves."""
    if not 0 < len(rows) <= MOST_WORDS:
        raise InputError(f"A region has from 1 to {MOST_WORDS:,} {space.item}s, not {len(rows):,}.")
    if min(rows) < space.first_word or max(rows) >= len(space.words):
        raise InputError(f"This region has {space.item}s that “{space.name}” lacks.")
    members = [Member(space.words[row], label_of(row, labels)) for row in rows]
    if len(rows) == 1:
        said = f"That is one {space.item}. Choose more to see how alike they are."
        return Region(said, said, 0, {}, members)

    pool, random = np.union1d(pool, rows), np.random.default_rng(0)
    sets = np.zeros((1 + DRAWS, len(pool)), dtype=np.float32)
    sets[0, pool.searchsorted(rows)] = 1
    for drawn in sets[1:]:
        drawn[random.choice(len(pool), len(rows), replace=False)] = 1
    runs = {}
    for run, table in space.runs.items():
        own, *others = _mean_cosines(sets, table.unit(pool)).tolist()
        as_close = sum(other >= own - 1e-6 for other in others)
        runs[run] = Closeness(own, float(np.mean(others)), as_close)
    real, control = runs["real"], runs["shuffled"]
    headline = _headline(space, len(rows), runs, is_patch)
    finding = (
        f"{headline} Their average cosine similarity is {fixed(real.cosine)}, against "
        f"{fixed(real.random)} for random {space.item}s. The control's is "
        f"{fixed(control.cosine)}, against {fixed(control.random)}."
    )
    return Region(finding, headline, DRAWS, runs, members)


def _mean_cosines(sets: Floats, unit: Floats) -> Floats:
    """The squared length of a sum of n unit vectors is n, plus the cosine of every ordered pair."""
    size = float(sets[0].sum())
    means: Floats = (np.square(sets @ unit).sum(axis=1) - size) / (size * (size - 1))
    return means


def _headline(space: Space, size: int, runs: dict[RunName, Closeness], is_patch: bool) -> str:
    head_start = PATCH_SQUARED / space.dimensions if is_patch else 0

    def verdict(found: Closeness) -> str:
        lead = found.cosine - found.random
        if found.as_close > RARE * DRAWS or lead < VISIBLE:
            return _UNCLEAR
        return "more alike" if lead > max(head_start, SMALLEST_GAP) else "a little more alike"

    real, control = verdict(runs["real"]), verdict(runs["shuffled"])
    is_slight = is_patch and real == "a little more alike"
    where = "With their words shuffled" if space.sentences else "In the control"
    return (
        f"These {size:,} {space.item}s are {real} than random {space.item}s"
        f"{', as any patch of a map can be' if is_slight else ''}. "
        f"{where}, they are {control}{' either' if real == control == _UNCLEAR else ''}"
        f"{' too' if real == control != _UNCLEAR else ''}."
    )
