"""What the experiments that switch heads off return.

A grid is [layer][head], and a layer that has no heads has an empty row. A head's name is
"layer.head". Contrasts, effects and losses are in nats.
"""

from dataclasses import dataclass

from .head_names import Head, in_order, name_of
from .results import Candidate, Prediction

Grid = list[list[float]]

OFFERED_TOGETHER = 3


def highest_first(grid: Grid) -> list[Head]:
    heads = [(layer, head) for layer, row in enumerate(grid) for head in range(len(row))]
    return sorted(heads, key=lambda it: -grid[it[0]][it[1]])


@dataclass(frozen=True)
class AblationResult:
    model: str
    tokens: list[str]
    candidates: list[Candidate]
    contrast: float
    effect: Grid  # the contrast without that head, less the intact contrast
    attention: list[Grid]  # for each token, what each head pays it from the last position
    rho: list[float | None]  # for each token, of that attention and the effect's size
    rho_chance: float
    answer_position: int  # of the first candidate in the prompt, or else of the last token

    @property
    def sizes(self) -> Grid:
        return [[abs(effect) for effect in row] for row in self.effect]

    @property
    def strongest(self) -> tuple[list[str], list[str]]:
        """The heads that do most for the first candidate, and those that do most for the second."""
        names = [name_of(head) for head in highest_first(self.effect)]
        return in_order(names[-OFFERED_TOGETHER:]), in_order(names[:OFFERED_TOGETHER])

    def position(self, asked: int | None) -> int:
        return self.answer_position if asked is None else min(max(asked, 0), len(self.tokens) - 1)


@dataclass(frozen=True)
class Trial:
    """A pass with some heads off, and its contrast or its loss."""

    heads: list[str]
    value: float


@dataclass(frozen=True)
class SwitchedOff:
    model: str
    candidates: list[Candidate]
    off: list[str]
    before: Prediction
    after: Prediction
    control: Prediction  # the mean of `draws`
    draws: list[Trial]  # as many other heads from the same layers, at random


@dataclass(frozen=True)
class InductionResult:
    model: str
    tokens: list[str]  # the first of the random texts, once
    texts: int
    score: Grid
    even_score: float  # of a head that spreads its attention evenly
    first_copy_loss: float  # where there is nothing to copy from
    loss: float  # on the second copy, as are those below
    top: Trial  # with the highest scorers off, the highest first
    draws: list[Trial]  # with as many other heads from the same layers off
