"""Whether attention ranks words as their effects do."""

import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats


def rank_agreement(attention: Sequence[float], effect: Sequence[float]) -> float | None:
    """Spearman's ρ between attention and the effect's size. None where it would mean nothing."""
    sizes = [abs(value) for value in effect]
    if len(sizes) < 3 or len(set(sizes)) == 1 or len(set(attention)) == 1:
        return None
    return float(np.corrcoef(_ranks(attention), _ranks(sizes))[0, 1])


def _ranks(values: Sequence[float]) -> Floats:
    """Ties share a rank. SciPy's ranking takes a second to import, and is slow to run."""
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2


def chance_agreement(count: int) -> float:
    """Two unrelated rankings of this many things stay within ± this, about 19 times in 20."""
    return min(1.0, 1.96 / math.sqrt(max(count - 1, 1)))
