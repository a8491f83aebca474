"""Whether attention ranks words as their effects do."""

import pytest
from scipy.stats import spearmanr

from wordlens.model.results.findings import weights_against_effects
from wordlens.model.results.ranks import rank_agreement


def test_it_is_spearmans_rho_of_the_sizes_with_ties():
    attention, effect = [0.1, 0.1, 0.5, 0.2, 0.0, 0.1], [-3, 1, -1, 0.5, 0, 2]
    expected = spearmanr(attention, [abs(change) for change in effect]).statistic
    assert rank_agreement(attention, effect) == pytest.approx(expected)


@pytest.mark.parametrize(("token", "shown"), [("\n", "↵"), ("  ", "␣␣"), (" cat", "cat")])
def test_a_finding_draws_in_the_white_space_of_a_token(token, shown):
    said = weights_against_effects([token, "a", "b"], [0.7, 0.1], [1, 0], 0.2)
    assert said.startswith(f"“{shown}” gets the most attention")
