"""One vector for each word, and the cosines between them."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints, unit_rows

RunName = Literal["real", "shuffled"]
RUNS: tuple[RunName, RunName] = ("real", "shuffled")


@dataclass(frozen=True, eq=False)
class Table:
    """The stored numbers may be a file's, mapped into memory, so nothing here copies them all."""

    stored: Floats = field(repr=False)
    lengths: Floats = field(repr=False)
    dealt: Ints | None = field(default=None, repr=False)
    """The stored row that each word was dealt, if not its own."""

    @classmethod
    def of(cls, vectors: Floats) -> "Table":
        stored = np.asarray(vectors, dtype=np.float32)
        return cls(stored, np.maximum(np.sqrt(np.einsum("wd,wd->w", stored, stored)), 1e-12))

    def dealt_at_random(self) -> "Table":
        order = np.random.default_rng(0).permutation(len(self.stored))
        return Table(self.stored, self.lengths, order)

    def rows(self, ids: Ints | list[int] | int | slice) -> Floats:
        return self.stored[ids if self.dealt is None else self.dealt[ids]]

    def unit(self, ids: Ints | list[int] | int | slice) -> Floats:
        return unit_rows(self.rows(ids))

    def cosines(self, direction: Floats) -> Floats:
        """Of every word with one vector."""
        cosines: Floats = self.stored @ unit_rows(direction) / self.lengths
        return cosines if self.dealt is None else cosines[self.dealt]
