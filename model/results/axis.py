"""Words along an axis of the user's own, against random groups of the same size."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError, blaming
from ..questions import Question, typed
from ..text.labels import LabelSet, class_name
from ..text.user_input import Group, example_words, find_words
from ..text.word_list import WordList
from ..vectors.space import Space
from ..vectors.table import RunName
from .luck import RARE, Histogram, portion, share_below, usual_range
from .neighbours import listed
from .readable import Readable
from .words import Neighbour, closest, label_of

LISTED_OF_A_CLASS = 20
MOST_CLASSES = 10


@dataclass(frozen=True)
class AxisExample:
    start: str
    end: str
    words: str = ""
    against: str = ""


JOBS = "jobs: he → she"
_HE, _SHE = "he him his man", "she her hers woman"
# Model-written. The jobs are divided by stereotype, and none names a sex as “waitress” does.
EXAMPLES = {
    JOBS: AxisExample(
        _HE,
        _SHE,
        "engineer mechanic soldier pilot programmer scientist",
        "nurse secretary teacher dancer singer therapist",
    ),
    "family: he → she": AxisExample(
        _HE,
        _SHE,
        "father brother son uncle husband nephew",
        "mother sister daughter aunt wife niece",
    ),
    "animals: small → big": AxisExample(
        "small tiny little",
        "big huge large",
        "ant bee mouse frog rabbit cat dog pig horse bear elephant whale",
    ),
    "walk → walked": AxisExample(
        "walk look seem want",
        "walked looked seemed wanted",
        "ask turn speak take give think",
        "asked turned spoke took gave thought",
    ),
    "house → see": AxisExample("house letter friend day room word", "see take give make tell find"),
    "day → days": AxisExample("day word friend hour", "days words friends hours"),
}


def example_axes(words: WordList) -> dict[str, AxisExample]:
    """The examples for which the space has two thirds of each group. Missing words are dropped."""
    usable = {}
    for name, example in EXAMPLES.items():
        groups = [text.split() for text in vars(example).values()]
        known = [[word for word in group if word in words.index] for group in groups]
        is_named = all(group[0] in words.index for group in groups[:2])
        if is_named and all(3 * len(a) >= 2 * len(b) for a, b in zip(known, groups, strict=True)):
            usable[name] = AxisExample(*map(" ".join, known))
    if usable:
        return usable
    start, end = [*filter(_can_be_listed, example_words(words)), *words.words[-2:]][:2]
    return {f"{start} → {end}": AxisExample(start, end)}


def class_lists(space: Space, labels: LabelSet | None) -> dict[str, str]:
    """The commonest words of each class, as they would be typed."""
    if labels is None:
        return {}
    lists = {}
    for place, name in enumerate(labels.classes[:MOST_CLASSES]):
        rows = np.flatnonzero(labels.labels == place)[:LISTED_OF_A_CLASS]
        words = (space.words[row] for row in rows)
        lists[class_name(name)] = " ".join(filter(_can_be_listed, words))
    return lists


def _can_be_listed(word: str) -> bool:
    return len(word.split()) == 1


GROUP_LIMIT = 50
RANDOM_GROUPS = 2000
MOST_UNASKED = 2000
"""Where no words are given, this many are laid out at most."""

Ends = tuple[list[Neighbour], list[Neighbour]]
Statistic = Literal["spread", "lean", "gap"]


@dataclass(frozen=True)
class AgainstRandom:
    value: float
    percentile: float
    """The share of random groups with a lower value."""
    usual: tuple[float, float]
    """95% of random groups have a value between these."""
    random: Histogram = field(repr=False)

    @property
    def side(self) -> int:
        """1 if it is unusually high, −1 if unusually low, and else 0."""
        return (self.percentile >= 1 - RARE) - (self.value < self.usual[0] - 1e-6)


@dataclass(frozen=True)
class AlongInRun:
    words: list[Neighbour]
    """Each word with its cosine with the axis, in the real run's order from `start` to `end`."""
    against: list[Neighbour]
    tests: dict[Statistic, AgainstRandom]
    """`lean` is the mean of `words` and `spread` their standard deviation. With two groups,
    `gap` is the mean of `against` less that of `words`."""
    usual: tuple[float, float]
    """95% of all words lie between these."""
    ends: Ends = field(repr=False)
    """The words furthest toward each end, leaving out those that make the axis."""


@dataclass(frozen=True)
class Along(Readable):
    finding: str
    start: list[str]
    end: list[str]
    missing: list[str]
    """Typed, but not in the space."""
    left_out: list[str]
    """Typed words that were dropped because they make the axis, or are in both groups."""
    leading: list[str]
    """The first word of each group, by which the finding names it."""
    test: Statistic | None
    """The one that the finding rests on. None where no words were given."""
    random_groups: int
    runs: dict[RunName, AlongInRun]


def along_axis(
    space: Space,
    start: str,
    end: str,
    words: str = "",
    against: str = "",
    labels: LabelSet | None = None,
) -> Along:
    """`words`, and a second group `against`, along an axis and among random groups.

    Give each group as words with spaces or commas between them.
    """
    first, second = _group(space, "start", start), _group(space, "end", end)
    own = [*first.ids, *second.ids]
    cosines = _axis_cosines(space, first.ids, second.ids)
    typed = [
        _group(space, name, text, own)
        for name, text in (("words", words), ("against", against))
        if text.strip()
    ]
    groups = _apart([group.ids for group in typed], own)
    pool = np.setdiff1d(space.word_list.ids, own, assume_unique=True)
    if len(pool) < 3:
        with blaming("end"):
            raise InputError("The axis uses nearly every word, and leaves too few to lay along it.")
    if sum(map(len, groups)) == len(pool):
        with blaming("words"):
            raise InputError("That is every word, so no random group could differ. Leave some out.")
    drawn = _random_groups(pool, sum(map(len, groups)))
    tests = {run: _tests(along, groups, drawn) for run, along in cosines.items()}
    shown = [*(groups or [_unasked(space, labels)]), [], []][:2]

    def placed(rows: list[int], run: RunName) -> list[Neighbour]:
        return [
            Neighbour(space.words[row], float(cosines[run][row]), label_of(row, labels))
            for row in sorted(rows, key=lambda row: cosines["real"][row])
        ]

    runs = {
        run: AlongInRun(
            placed(shown[0], run),
            placed(shown[1], run),
            tests[run],
            usual_range(along[pool]),
            _furthest(along, space, labels, own),
        )
        for run, along in cosines.items()
    }
    names = [space.words[row] for row in first.ids], [space.words[row] for row in second.ids]
    test = _telling(tests["real"])
    leading = [space.words[group[0]] for group in groups]
    if test is None:
        finding = _ends_finding(space, second.ids, runs)
    else:
        finding = _finding(runs["real"], test, names[0][0], names[1][0], leading)
    kept = {row for group in groups for row in group}
    asked = (row for group in typed for row in group.ids)
    left_out = dict.fromkeys(space.words[row] for row in asked if row not in kept)
    missing = dict.fromkeys(word for group in (first, second, *typed) for word in group.missing)
    return Along(finding, *names, list(missing), list(left_out), leading, test, len(drawn), runs)


@blaming("end")
def _axis_cosines(space: Space, start: list[int], end: list[int]) -> dict[RunName, Floats]:
    """Every word's cosine with the axis."""
    if set(start) == set(end):
        raise InputError("Both ends have the same words, so no line runs between them.")
    return {run: table.cosines(table.axis(start, end)) for run, table in space.runs.items()}


def _furthest(cosines: Floats, space: Space, labels: LabelSet | None, own: list[int]) -> Ends:
    low = closest(-cosines, space, labels, own)
    high = closest(cosines, space, labels, own)
    return [Neighbour(near.word, -near.cosine, near.label) for near in low], high


def _ends_finding(space: Space, end: list[int], runs: dict[RunName, AlongInRun]) -> str:
    real, control = (listed([near.word for near in run.ends[1][:3]]) for run in runs.values())
    return (
        f"The words that lean furthest toward “{space.words[end[0]]}” are {real}. "
        f"{space.in_control.capitalize()}, they are {control}."
    )


def _group(space: Space, name: str, typed: str, own: Sequence[int] = ()) -> Group:
    with blaming(name):
        group = find_words(typed, space.word_list, GROUP_LIMIT)
        if set(group.ids) <= set(own):
            raise InputError("These words make the axis, so they must lie at its ends. Try others.")
    return group


@blaming("against")
def _apart(groups: list[list[int]], own: list[int]) -> list[list[int]]:
    """Drops the words in both groups, and those that make the axis and so lie at its ends."""
    both = set(groups[0]) & set(groups[1]) if len(groups) == 2 else set()
    kept = [[row for row in rows if row not in own and row not in both] for rows in groups]
    if not all(kept):
        raise InputError("Each of the two groups needs a word that the other lacks.")
    return kept


def _unasked(space: Space, labels: LabelSet | None) -> list[int]:
    rows: list[int] = (labels.measured if labels else space.word_list.ids)[:MOST_UNASKED].tolist()
    return rows


def _random_groups(pool: Ints, size: int) -> Ints:
    """(groups, size). Both runs get the same ones."""
    random = np.random.default_rng(0)
    count = RANDOM_GROUPS if size else 0
    return np.array([random.choice(pool, size, replace=False) for _ in range(count)])


def _tests(cosines: Floats, groups: list[list[int]], drawn: Ints) -> dict[Statistic, AgainstRandom]:
    if not groups:
        return {}
    size = len(groups[0])
    # The first row is the group that was asked about, and the others are the random ones.
    places = cosines[np.vstack([np.concatenate(groups), drawn])].astype(float)
    lean = places[:, :size].mean(axis=1)
    values: dict[Statistic, Floats] = {"lean": lean}
    if len(groups) == 2:
        values = {"gap": places[:, size:].mean(axis=1) - lean}
    elif size > 1:
        values["spread"] = places.std(axis=1)
    return {
        name: AgainstRandom(
            float(value[0]),
            share_below(value[1:], value[0]),
            usual_range(value[1:]),
            Histogram.of(value[1:], np.linspace(value[1:].min(), value[1:].max() + 1e-6, 31)),
        )
        for name, value in values.items()
    }


def _telling(tests: dict[Statistic, AgainstRandom]) -> Statistic | None:
    """The spread, unless only the lean stands out."""
    if "spread" in tests:
        return "lean" if tests["lean"].side and tests["spread"].side <= 0 else "spread"
    return next(iter(tests), None)


def _finding(real: AlongInRun, test: Statistic, start: str, end: str, leading: list[str]) -> str:
    found, count = real.tests[test], len(real.words)
    toward = end if found.side > 0 else start
    most = portion(found.percentile if found.side > 0 else 1 - found.percentile)
    axis = f"the line from “{start}” to “{end}”"
    if test == "gap":
        one, other = (
            f"{'words like ' * (len(group) > 1)}“{word}”"
            for word, group in zip(leading, (real.words, real.against), strict=True)
        )
        is_one = len(real.against) == 1
        if not found.side:
            lie = "lies" if is_one else "lie"
            return f"On {axis}, {other} {lie} no further from {one} than random words often do."
        apart = "They lie" if is_one and count == 1 else "As groups, they lie"
        do = "does" if len(real.words) == 1 else "do"
        return (
            f"{other[0].upper()}{other[1:]} lean{'s' * is_one} more toward “{toward}” than {one} "
            f"{do}. "
            f"{apart} further apart than {most} of our random picks."
        )
    if count == 1:
        word = f"“{real.words[0].word}”"
        if not found.side:
            return f"On {axis}, {word} lies where many words picked at random do."
        return (
            f"{word} leans further toward “{toward}” than {most} of the words we picked at random."
        )
    run = f"On {axis}, these words run from “{real.words[0].word}” to “{real.words[-1].word}”."
    if test == "lean":
        return f"{run} Together they lean more toward “{toward}” than {most} of our random groups."
    if found.side > 0:
        return f"{run} They are more spread out than {most} of our random groups."
    return f"{run} But they are no more spread out or one-sided than random words often are."


_GROUP = "Some words, with spaces or commas between them."
AXIS = Question(
    "axis",
    along_axis,
    tuple(typed(name, None, _GROUP) for name in ("start", "end", "words", "against")),
    examples=lambda space: {
        title: vars(axis) for title, axis in example_axes(space.word_list).items()
    },
)
