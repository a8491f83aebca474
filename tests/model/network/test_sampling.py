"""Top-k and top-p, checked against transformers' own logits warpers."""

import numpy as np
import pytest
import torch
from transformers import TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

from wordlens.model.network.sampling import draw

SCORES = np.random.default_rng(0).normal(0, 2, 40).astype(np.float32)
TIED = np.array([1, 3, 2, 2, 0, 2, -1, 0], np.float32)


def ours(scores, temperature, top_k, top_p):
    draws = (draw(scores, temperature, 0.5, word, 0, top_k, top_p) for word in range(len(scores)))
    return np.array([drawn.taken.odds for drawn in draws])


def theirs(scores, temperature, top_k, top_p):
    warpers = [TemperatureLogitsWarper(temperature)]
    warpers += [TopKLogitsWarper(top_k)] if top_k else []
    warped = torch.from_numpy(scores)[None]
    for warper in (*warpers, TopPLogitsWarper(top_p)):
        warped = warper(None, warped)
    return warped[0].softmax(-1).numpy()


@pytest.mark.parametrize("top_k", [None, 0, 1, 5, 40, 99])
def test_the_probabilities_are_those_of_transformers(top_k):
    for temperature in (0.7, 2.0):
        for top_p in (0, 1e-9, 0.5, 0.9, 1):
            settings = (SCORES, temperature, top_k, top_p)
            np.testing.assert_allclose(ours(*settings), theirs(*settings), rtol=1e-4)


def test_top_k_keeps_every_tie_and_top_p_keeps_as_many_as_it_needs():
    np.testing.assert_allclose(ours(TIED, 1.0, 2, 1), theirs(TIED, 1.0, 2, 1), rtol=1e-5)
    assert draw(TIED, 1, 0.5, top_k=2).cut.count == 4
    # Which of the tied words transformers keeps depends on its sort, so only the figures can agree.
    found = ours(TIED, 1.0, 0, 0.6)
    np.testing.assert_allclose(np.sort(found), np.sort(theirs(TIED, 1.0, 0, 0.6)), rtol=1e-5)
    assert np.flatnonzero(found).tolist() == [1, 2, 3]


def test_the_rolls_fall_only_on_what_is_left_and_the_cut_says_what_that_had():
    scores = np.log([0.5, 0.05, 0.3, 0.05, 0.1])
    drawn = [draw(scores, 1, (at + 0.5) / 40, first=1, top_k=2) for at in range(40)]
    assert np.bincount([outcome.taken.id for outcome in drawn]).tolist() == [0, 0, 30, 0, 10]
    cut = drawn[0].cut
    assert (cut.count, cut.share) == (2, pytest.approx(0.8))
    assert cut.before == pytest.approx([0.6, 0.2, 0.1, 0.1])
    assert draw(scores, 1, np.nextafter(1, 0), first=1, top_k=2).taken.id == 4


def test_settings_that_cut_nothing_change_nothing():
    assert draw(SCORES, 1, 0.9, top_k=40, top_p=1) == draw(SCORES, 1, 0.9)
    assert draw(TIED, 0, 0.9, top_k=2, top_p=0.1) == draw(TIED, 0, 0.9)
    assert draw(TIED, 0, 0.9).taken.id == 1
