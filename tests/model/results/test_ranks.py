"""Whether attention ranks words as their effects do."""

import pytest
from scipy.stats import spearmanr

from wordlens.model.results.ranks import rank_agreement


def test_it_is_spearmans_rho_of_the_sizes_with_ties():
    attention, effect = [0.1, 0.1, 0.5, 0.2, 0.0, 0.1], [-3, 1, -1, 0.5, 0, 2]
    expected = spearmanr(attention, [abs(it) for it in effect]).statistic
    assert rank_agreement(attention, effect) == pytest.approx(expected)
