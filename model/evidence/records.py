"""What the evidence consists of: figures only, in a form that is stored as it is."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..experiment.record import Outcome, RunName, SeedResult
from ..vectors.measures import Shares
from ..vectors.projection import Axes


@dataclass(frozen=True)
class Points:
    """A PCA map of some words that are listed elsewhere."""

    x: list[float]
    y: list[float]

    @classmethod
    def of(cls, vectors: Floats) -> "Points":
        """Scaled to reach 1, since vectors from different methods have no common unit."""
        points = Axes.of(vectors).place(vectors)
        return cls(*(points / max(np.abs(points).max(), 1e-12)).round(3).T.tolist())


@dataclass(frozen=True)
class Noise:
    words: list[str]
    classes: list[str]
    clusters: list[int]
    points: Points
    same_cluster: float
    """The share of a word's neighbours on the map that k-means gave the same colour."""
    same_class: float
    chance: float


@dataclass(frozen=True)
class Design:
    example: str
    slots: list[int]
    points: Points
    same_slot: float
    """The share of words whose nearest word fills the same slot of the sentence pattern."""
    same_class: float


@dataclass(frozen=True)
class Designed:
    words: list[str]
    classes: list[str]
    grammatical: Design
    arbitrary: Design
    chance: float


@dataclass(frozen=True)
class Sixty:
    sentences: int
    example: str
    words: list[str]
    classes: list[str]
    seen_twice_at_most: float
    steps: list[int]
    loss: dict[RunName, list[float]]
    chance_loss: float
    points: Points
    runs: dict[RunName, Outcome]
    chance: Shares


@dataclass(frozen=True)
class OwnWords:
    words: int
    draws: int
    on_training_words: float
    on_unseen_words: float
    chance: float


@dataclass(frozen=True)
class Cheats:
    noise: Noise
    designed: Designed
    sixty: Sixty
    own_words: OwnWords


@dataclass(frozen=True)
class Seeds:
    recipe: str
    words: int
    chance: Shares
    results: list[SeedResult]
    text: str
    """The title of the corpus that they were trained on."""


@dataclass(frozen=True)
class SweepPoint:
    setting: float | None
    """A width, a share of the text, or a shuffling window (None for the whole sentence)."""
    runs: dict[RunName, Outcome]


@dataclass(frozen=True)
class Sweeps:
    recipe: str
    words: int
    chance: Shares
    widths: list[SweepPoint]
    shares: list[SweepPoint]
    windows: list[SweepPoint]


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Null:
    """A measure of the real run with the labels dealt out at random, many times."""

    permutations: int
    mean: float
    best: float
    as_good: int
    """How many of them did as well as the true labels."""


@dataclass(frozen=True)
class Luck:
    intervals: dict[str, dict[RunName, Interval]]
    """For each measure and run, the range that holds 95 % of the bootstrap resamples."""
    resamples: int
    nulls: dict[str, Null]


@dataclass(frozen=True)
class Band:
    least: int
    most: int
    words: int
    chance: Shares
    runs: dict[RunName, Shares]
    moved: dict[RunName, float]
    """The median distance between a word's first and last vector."""


@dataclass(frozen=True)
class Frequency:
    bands: list[Band]
    moved_rho: dict[RunName, float]
    """Spearman's correlation between a word's count and how far it moved."""
    probe_on_counts: float


@dataclass(frozen=True)
class Vectors:
    """Another way to give each word a vector."""

    name: str
    title: str
    runs: dict[RunName, Shares]
    points: dict[RunName, Points]


@dataclass(frozen=True)
class Direction:
    name: str
    title: str
    words: int
    chance: Shares
    runs: dict[RunName, Shares]
    balanced: dict[RunName, float]
    balanced_chance: float


@dataclass(frozen=True)
class Checks:
    """The doubts that are put to one experiment."""

    trained: str
    """When that experiment was made, so that stored checks are never shown for another."""
    chance: Shares
    luck: Luck
    frequency: Frequency
    vectors: list[Vectors]
    directions: list[Direction]
