"""Whether attention ranks words as their effects do."""

import math
from collections.abc import Sequence


def rank_agreement(attention: Sequence[float], effect: Sequence[float]) -> float | None:
    """Spearman's ρ between attention and the effect's size. None where it would mean nothing."""
    from scipy.stats import spearmanr  # late: it takes a second to import

    sizes = [abs(value) for value in effect]
    if len(sizes) < 3 or len(set(sizes)) == 1 or len(set(attention)) == 1:
        return None
    return float(spearmanr(attention, sizes).statistic)


def chance_agreement(count: int) -> float:
    """Two unrelated rankings of this many things stay within ± this, about 19 times in 20."""
    return min(1.0, 1.96 / math.sqrt(max(count - 1, 1)))
