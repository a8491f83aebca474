"""One vector for each word, and the cosines between them."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints, unit_rows

RunName = Literal["real", "shuffled"]
RUNS: tuple[RunName, RunName] = ("real", "shuffled")
BLOCK_NUMBERS = 200_000  # what a processor core keeps at hand
BLOCKS_A_THREAD = 60  # fewer are done before a thread has started


@dataclass(frozen=True, eq=False)
class VectorTable:
    """The stored numbers may be a file's, mapped into memory, so nothing here copies them all."""

    stored: Floats = field(repr=False)
    lengths: Floats = field(repr=False)
    dealt: Ints | None = field(default=None, repr=False)
    """The stored row that each word was dealt, if not its own."""

    @classmethod
    def of(cls, vectors: Floats) -> "VectorTable":
        stored = np.asarray(vectors, dtype=np.float32)
        return cls(stored, np.maximum(np.sqrt(np.einsum("wd,wd->w", stored, stored)), 1e-12))

    def dealt_at_random(self) -> "VectorTable":
        order = np.random.default_rng(0).permutation(len(self.stored))
        return VectorTable(self.stored, self.lengths, order)

    def rows(self, ids: Ints | list[int] | int | slice) -> Floats:
        return self.stored[ids if self.dealt is None else self.dealt[ids]]

    def unit(self, ids: Ints | list[int] | int | slice) -> Floats:
        return unit_rows(self.rows(ids))

    def axis(self, start: list[int], end: list[int]) -> Floats:
        """The line from one group's mean direction to the other's."""
        line: Floats = self.unit(end).mean(axis=0) - self.unit(start).mean(axis=0)
        return line

    def cosines(self, direction: Floats) -> Floats:
        """The cosine of every word with one vector."""
        return cosines_in_each([self], [direction])[0]


def cosines_in_each(tables: Sequence[VectorTable], directions: Sequence[Floats]) -> list[Floats]:
    """Block by block, so that numbers which the tables share are fetched from memory once."""
    count, width = tables[0].stored.shape
    rows, units = max(BLOCK_NUMBERS // width, 1), [unit_rows(direction) for direction in directions]
    dots = np.empty((len(tables), count), dtype=np.float32)

    starts = iter(range(0, count, rows))  # shared, so that a thread with a busy core takes fewer

    def fill() -> None:
        for block in (slice(start, start + rows) for start in starts):
            for table, unit, found in zip(tables, units, dots, strict=True):
                np.dot(table.stored[block], unit, out=found[block])

    helpers = min(count // rows // BLOCKS_A_THREAD, os.cpu_count() or 1) - 1
    with ThreadPoolExecutor(max(helpers, 1)) as pool:
        helping = [pool.submit(fill) for _ in range(helpers)]
        fill()
        for helper in helping:
            helper.result()
    dots /= [table.lengths for table in tables]
    return [
        found if table.dealt is None else found.take(table.dealt)
        for table, found in zip(tables, dots, strict=True)
    ]
