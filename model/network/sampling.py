"""Drawing the next word from a model's scores. The small model and the lab's models share this.

The words lie along a strip from 0 to 1, the likeliest first, each as wide as its probability. A
roll is a random number on that strip, so two models that get the same rolls are equally lucky.
Temperature changes the widths. Top-k and then top-p cut off the strip's end, as in transformers,
and what is left is stretched to the full length.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..errors import InputError, blaming

MOST_DRAWS = 200
HOTTEST = 10
USUAL_TEMPERATURE = 0.7
NOTCHES = tuple(tenths / 10 for tenths in range(21))
"""The temperatures that a page offers."""
LARGEST_SEED = 2**32 - 1
LARGEST_TOP_K = 1_000_000
LIKELIEST = 5


@dataclass(frozen=True)
class Stretch:
    """One word's part of the strip."""

    id: int
    probability: float
    """As the model gave it, before temperature."""
    odds: float
    """After temperature and any cut, among the words that may be written."""
    start: float


@dataclass(frozen=True)
class Cut:
    """What top-k and top-p left of the strip."""

    count: int
    """How many words can still be drawn."""
    share: float
    """The probability that they had together, after temperature."""
    before: list[float]
    """The probability of each listed word after temperature, before the cut."""


@dataclass(frozen=True)
class Draw:
    roll: float
    stretches: list[Stretch]
    """The likeliest few words, with `rolled` and `taken`, in the strip's order."""
    rolled: Stretch
    taken: Stretch
    """The one that the roll fell on, unless another was kept."""
    cut: Cut | None = None


def check_drawing(
    count: int, unit: str, temperature: float, seed: int, top_k: int | None = 0, top_p: float = 1.0
) -> None:
    for field, value, least, most in (
        (unit, count, 1, MOST_DRAWS),
        ("temperature", temperature, 0, HOTTEST),
        ("seed", seed, 0, LARGEST_SEED),
        ("top_k", top_k or 0, 0, LARGEST_TOP_K),
        ("top_p", top_p, 0, 1),
    ):
        if not least <= value <= most:
            with blaming(field):
                raise InputError(f"“{field}” must be from {least} to {most:,}, not {value}.")


def rolls(seed: int, count: int) -> list[float]:
    """A seed's random numbers. Asking for more of them changes none of the earlier ones."""
    found: list[float] = np.random.default_rng(seed).random(count).tolist()
    return found


def draw(
    scores: Floats,
    temperature: float,
    roll: float,
    kept: int | None = None,
    first: int = 0,
    top_k: int | None = 0,
    top_p: float = 1.0,
) -> Draw:
    """Samples a word from the logits `scores`. Ids below `first` are never drawn.

    A `top_k` of 0 or None, and a `top_p` of 1, cut nothing. At temperature 0 neither has an effect.
    """
    allowed = scores[first:]
    ranked = -np.sort(-allowed)  # sorting the scores alone is far quicker than with their ids
    odds = uncut = _odds(ranked, temperature)
    left = _left_after_cut(ranked, uncut, top_k, top_p) if temperature else len(ranked)
    if is_cut := left < len(ranked):
        share = float(uncut[:left].sum())
        odds = np.pad(uncut[:left] / share, (0, len(ranked) - left))
    ends = odds.cumsum()
    top = scores.max()
    total = np.exp(scores - top).sum(dtype=np.float64)

    rolled = taken = int(ends.searchsorted(roll * ends[-1], side="right"))
    if kept is not None:
        taken = int((allowed > scores[kept]).sum() + (scores[first:kept] == scores[kept]).sum())
    ranks = sorted({*range(min(LIKELIEST, len(ranked))), rolled, taken})
    probabilities = (np.exp(ranked[ranks] - top) / total).tolist()
    # Only the words up to the last of these are put in order. Equal scores go by their ids.
    leading = (allowed >= ranked[ranks[-1]]).nonzero()[0]
    words = leading[(-allowed[leading]).argsort(kind="stable")]
    stretches = {
        rank: Stretch(
            first + words.item(rank), given, odds.item(rank), ends.item(rank - 1) if rank else 0.0
        )
        for rank, given in zip(ranks, probabilities, strict=True)
    }
    cut = Cut(left, share, uncut[ranks].tolist()) if is_cut else None
    return Draw(roll, list(stretches.values()), stretches[rolled], stretches[taken], cut)


def _left_after_cut(ranked: Floats, odds: Floats, top_k: int | None, top_p: float) -> int:
    """Top-k keeps every word that ties with the kth. Top-p keeps the fewest that reach p."""
    left = len(ranked)
    if top_k and top_k < left:
        left = int(np.count_nonzero(ranked >= ranked[top_k - 1]))
    if top_p < 1:
        ends = odds[:left].cumsum()
        left = int(np.searchsorted(ends, top_p * ends[-1])) + 1
    return left


def _odds(ranked: Floats, temperature: float) -> Floats:
    """The softmax of scores ÷ temperature. At 0 the likeliest word has it all."""
    if temperature == 0:
        return np.eye(1, len(ranked)).ravel()
    with np.errstate(over="ignore"):
        raised: Floats = np.exp((ranked.astype(np.float64) - ranked[0]) / temperature)
    raised /= raised.sum()
    return raised
