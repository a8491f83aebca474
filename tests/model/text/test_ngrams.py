"""The n-gram model, checked against NLTK's, and the search for copied stretches."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from nltk import everygrams
from nltk.lm import MLE, KneserNeyInterpolated

from wordlens.model.text.copying import find_copies
from wordlens.model.text.corpus import count_words
from wordlens.model.text.ngrams import DISCOUNT, NgramModel

WORDS = np.arange(6)
# It repeats its opening, since NLTK expects every n-gram to follow some word.
_DRAWN = np.random.default_rng(0).choice(WORDS, 150, p=[0.4, 0.25, 0.15, 0.1, 0.05, 0.05])
IDS = np.append(_DRAWN, _DRAWN[:4])


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_probabilities_and_counts_are_nltks_also_after_a_context_never_seen(n):
    text = list(map(str, IDS))
    theirs = KneserNeyInterpolated(n, DISCOUNT) if n > 1 else MLE(1)
    theirs.fit([everygrams(text, max_len=n)], text)
    ours = NgramModel(IDS, len(WORDS))
    for context in product(WORDS, repeat=n - 1):
        named, ids = tuple(map(str, context)), np.array(context, int)
        expected = [theirs.score(str(word), named) for word in WORDS]
        assert ours.probabilities(ids, WORDS) == pytest.approx(expected)
        followers = theirs.context_counts(named)
        each, total = ours.counts(ids, WORDS)
        assert (each.tolist(), total) == ([followers[str(word)] for word in WORDS], followers.N())


def test_a_word_that_was_never_counted_is_still_possible_after_any_context():
    model, every_word = NgramModel(IDS, 7), np.arange(7)
    for context in ([], [0], [6, 0], [-1, -1, 5]):
        found = model.probabilities(np.array(context, int), every_word)
        assert found.sum() == pytest.approx(1) and found[6] > 0


def test_the_loss_sees_nothing_before_its_window():
    model = NgramModel(IDS, 6)
    steps = (([-1, 2], 0), ([2, 0], 1), ([0, 1], 3))
    each = [model.probabilities(np.array(context), np.array(word)) for context, word in steps]
    assert model.loss(np.array([[2, 0, 1, 3]]), 3) == pytest.approx(-np.log(each).mean())


def test_copied_stretches_do_not_overlap_and_never_include_an_unknown_word():
    def found(*ids):
        copied = find_copies(ids, corpus)
        return copied.longest, [(places[0], places[-1]) for places in copied.stretches]

    book = [*range(1, 8), 0, *range(6, 15), 0, 0]
    corpus = replace(count_words("numbers", []), ids=np.array(book, np.uint16))
    assert found(*range(1, 15)) == (9, [(0, 4), (5, 13)])
    assert found(*range(2, 15)) == (9, [(4, 12)])
    assert found(5, 6, 7, 0, 6, 7) == (3, [])
    assert found(0, 0) == found() == (0, [])
