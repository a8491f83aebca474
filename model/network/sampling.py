"""Drawing the next word from a model's scores. The small model and the lab's models share this.

The words lie along a strip from 0 to 1, the likeliest first, each as wide as its odds. A roll is a
random number on that strip, so two models that get the same rolls are equally lucky.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, softmax
from ..errors import InputError, blaming

MOST_DRAWS = 200
HOTTEST = 10
USUAL_TEMPERATURE = 0.7
NOTCHES = tuple(tenths / 10 for tenths in range(21))
"""The temperatures that a page offers."""
LARGEST_SEED = 2**32 - 1
LIKELIEST = 5


@dataclass(frozen=True)
class Stretch:
    """One word's part of the strip."""

    id: int
    probability: float
    """As the model gave it, before temperature."""
    odds: float
    """After temperature, among the words that may be written."""
    start: float


@dataclass(frozen=True)
class Draw:
    roll: float
    stretches: list[Stretch]
    """The likeliest few words, with `rolled` and `taken`, in the strip's order."""
    rolled: Stretch
    taken: Stretch
    """The one that the roll fell on, unless another was kept."""


def check_drawing(count: int, unit: str, temperature: float, seed: int) -> None:
    for field, value, least, most in (
        (unit, count, 1, MOST_DRAWS),
        ("temperature", temperature, 0, HOTTEST),
        ("seed", seed, 0, LARGEST_SEED),
    ):
        if not least <= value <= most:
            with blaming(field):
                raise InputError(f"“{field}” must be from {least} to {most:,}, not {value}.")


def rolls(seed: int, count: int) -> list[float]:
    """A seed's random numbers. Asking for more of them changes none of the earlier ones."""
    found: list[float] = np.random.default_rng(seed).random(count).tolist()
    return found


def draw(
    scores: Floats, temperature: float, roll: float, kept: int | None = None, first: int = 0
) -> Draw:
    """Samples a word from the logits `scores`. Ids below `first` are never drawn."""
    allowed = scores[first:]
    ranked = np.sort(allowed)[::-1]  # sorting the scores alone is far quicker than with their ids
    odds = _odds(ranked, temperature)
    ends = odds.cumsum()
    top = scores.max()
    total = np.exp(scores - top).sum(dtype=np.float64)

    rolled = taken = int(np.searchsorted(ends, roll * ends[-1], side="right"))
    if kept is not None:
        taken = int((allowed > scores[kept]).sum() + (scores[first:kept] == scores[kept]).sum())
    ranks = sorted({*range(min(LIKELIEST, len(ranked))), rolled, taken})
    probabilities = (np.exp(ranked[ranks] - top) / total).tolist()
    stretches = {}
    for rank, probability in zip(ranks, probabilities, strict=True):
        # Words of equal score stand in the order of their ids.
        equal = np.flatnonzero(allowed == ranked[rank])
        word = first + int(equal[rank - np.count_nonzero(allowed > ranked[rank])])
        start = float(ends[rank - 1]) if rank else 0.0
        stretches[rank] = Stretch(word, probability, float(odds[rank]), start)
    return Draw(roll, list(stretches.values()), stretches[rolled], stretches[taken])


def _odds(ranked: Floats, temperature: float) -> Floats:
    """The softmax of scores ÷ temperature. At 0 the likeliest word has it all."""
    if temperature == 0:
        return np.eye(1, len(ranked)).ravel()
    with np.errstate(over="ignore"):
        return softmax((ranked.astype(np.float64) - ranked[0]) / temperature)
