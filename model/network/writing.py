"""Writing is the next-word guess in a loop: guess, draw, append."""

import math
from collections.abc import Iterator, Sequence

from ..arrays import Floats, softmax
from .sampling import Draw, draw
from .sentence_pass import Weights


def carry_on(
    weights: Weights,
    start: Sequence[int],
    temperature: float,
    rolls: Sequence[float],
    kept: Sequence[int] = (),
) -> Iterator[tuple[Draw, Floats]]:
    """For each roll a draw, and the attention behind it. The first words are the `kept` ones."""
    ids, window = list(start), len(weights["position.weight"])
    for place, roll in enumerate(rolls):
        scores, attention = guess(weights, ids[-window:])
        forced = kept[place] if place < len(kept) else None
        drawn = draw(scores, temperature, roll, forced, first=1)  # word 0 is the unknown token
        ids.append(drawn.taken.id)
        yield drawn, attention


def guess(weights: Weights, ids: Sequence[int]) -> tuple[Floats, Floats]:
    """`OneHead` at the last position alone: the next word's scores (V,), and the attention (T,).

    With one query, the key and value tables need multiply one vector each, and not every word's.
    """
    held = weights["embedding.weight"][list(ids)] + weights["position.weight"][: len(ids)]  # (T, D)
    query = weights["query.weight"] @ held[-1]  # (D,)
    attention = softmax(held @ (query @ weights["key.weight"]) / math.sqrt(len(query)))  # (T,)
    stream = held[-1] + weights["value.weight"] @ (attention @ held)  # (D,)
    return weights["output.weight"] @ stream + weights["output.bias"], attention
