"""What switching heads off does.

A grid is [layer][head], and a layer that has no heads has an empty row. A head's name is
"layer.head".
"""

import math
from dataclasses import dataclass
from statistics import fmean

from ...results.findings import quoted
from ...results.numbers import fixed, probability
from .guesses import Candidate, Prediction
from .head_names import Head, in_order, name_of

Grid = list[list[float]]


OFFERED_TOGETHER = 3


CLEAR_LOSS = math.log(2)
"""The right token becomes half as likely."""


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


def _preference(off: SwitchedOff, contrast: float) -> str:
    winner, loser = (it.text for it in off.candidates[:: 1 if contrast >= 0 else -1])
    return f"“{winner}” {_times(abs(contrast))} times as likely as “{loser}”"


def of_ablation(result: AblationResult, position: int | None = None) -> str:
    position = result.position(position)
    strongest, watcher = (highest_first(it)[0] for it in (result.sizes, result.attention[position]))
    effect, word = result.effect[strongest[0]][strongest[1]], quoted(result.tokens[position])
    favoured = result.candidates[effect < 0].text
    matters = f"without it, the odds shift {_times(abs(effect))} times toward “{favoured}”"
    looks = f"Head {watcher[1]} of layer {watcher[0]} looks hardest at {word}"
    if strongest == watcher:
        return f"{looks}, and also matters most: {matters}."
    return f"{looks}, but head {strongest[1]} of layer {strongest[0]} matters most: {matters}."


def of_switching_off(off: SwitchedOff) -> str:
    count = len(off.off)
    if not count:
        return f"With every head on, the model finds {_preference(off, off.before.contrast)}."
    these = f"head {off.off[0]}" if count == 1 else f"these {count} heads"
    moved = abs(off.after.contrast - off.before.contrast)
    matched = sum(abs(it.value - off.before.contrast) >= moved for it in off.draws)
    return (
        f"Without {these}, the model finds {_preference(off, off.after.contrast)}; intact, "
        f"{_changed_from(off)}. {matched or 'None'} of {len(off.draws)} random picks from "
        f"the same layer{'s' * (count > 1)} change{'s' * (matched < 2)} it as much."
    )


def _changed_from(off: SwitchedOff) -> str:
    if (off.before.contrast >= 0) == (off.after.contrast >= 0):
        return f"{_times(abs(off.before.contrast))} times"
    return _preference(off, off.before.contrast)


def odds_of(loss: float) -> float:
    """The typical probability of the right token: its geometric mean."""
    return math.exp(-loss)


def of_induction(result: InductionResult) -> str:
    intact, top = (probability(odds_of(it)) for it in (result.loss, result.top.value))
    others = probability(odds_of(fmean(it.value for it in result.draws)))
    count = len(result.top.heads)
    if result.first_copy_loss - result.loss < CLEAR_LOSS:
        verdict = "This model does not clearly copy"
    elif result.top.value - max(result.loss, *(it.value for it in result.draws)) < CLEAR_LOSS:
        verdict = f"The top {count} heads do not clearly do the copying alone"
    else:
        verdict = f"Copying leans on {count} of {sum(map(len, result.score))} heads"
    return (
        f"{verdict}: the right token gets {intact} with every head on, {top} without the top "
        f"{count}, and {others} without {count} others."
    )


def _times(nats: float) -> str:
    factor = math.exp(min(nats, 40))
    return fixed(factor, 2 if factor < 1.1 else 1 if factor < 10 else 0)
