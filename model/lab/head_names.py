"""Naming and picking heads. One is written layer.head, both counted from 0."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError

Head = tuple[int, int]
Grid = list[list[float]]


def name_of(head: Head) -> str:
    return f"{head[0]}.{head[1]}"


def head_named(name: str, among: Collection[Head]) -> Head:
    written = re.fullmatch(r"(\d{1,4})\.(\d{1,4})", name.strip())
    if not written or (head := (int(written[1]), int(written[2]))) not in among:
        raise InputError(f"This model has no head “{name[:20]}”. For head 5 of layer 2, write 2.5.")
    return head


def in_order(names: Iterable[str]) -> list[str]:
    """Each once, so that one choice of heads is one question however it was made."""
    return sorted(set(names), key=lambda name: [part.zfill(4) for part in name.split(".")])


def others_like(
    chosen: Sequence[Head], among: Sequence[Head], draws: int, seed: int = 0
) -> list[list[Head]]:
    """Random sets with as many heads from each layer. Chosen ones fill in if the rest run out."""
    random = np.random.default_rng(seed)

    def draw(layer: int, count: int) -> list[Head]:
        own = [head for head in among if head[0] == layer]
        shuffled = [own[at] for at in random.permutation(len(own))]
        return sorted(sorted(shuffled, key=chosen.__contains__)[:count])

    counts = sorted(Counter(layer for layer, _ in chosen).items())
    return [[head for in_layer in counts for head in draw(*in_layer)] for _ in range(draws)]


def highest_first(grid: Grid) -> list[Head]:
    heads = [(layer, head) for layer, row in enumerate(grid) for head in range(len(row))]
    return sorted(heads, key=lambda head: -grid[head[0]][head[1]])


@dataclass(frozen=True)
class Trial:
    """A pass with some heads off, and its contrast or its loss."""

    heads: list[str]
    value: float
