"""An n-gram model writes beside the networks."""

from dataclasses import replace

import pytest

from wordlens.model.errors import ForbiddenError, InputError
from wordlens.model.results.ngram_writing import write_by_counting
from wordlens.model.results.writing import write
from wordlens.model.storage.library import Library

from ...fixtures.samples import tiny_experiment

START = "she was very"


def test_its_losses_stand_beside_a_network_only_if_that_held_the_same_text_out(reference):
    tuned = Library().open("tuned")
    losses = write_by_counting(tuned, START, words=1).losses
    assert [losses.ngrams[n] for n in (1, 2, 3)] == pytest.approx([5.99, 4.92, 4.84], abs=0.005)
    assert losses.network == tuned.runs["real"].history.held_out_loss[-1]
    untrained = write_by_counting(tuned, START, words=1, step=0).losses
    assert untrained.network > 8 and untrained.words < losses.words
    assert write_by_counting(reference, START, words=1).losses.network is None


def test_it_gets_the_networks_rolls_and_what_it_copies_is_in_the_text(reference):
    counting, corpus = write_by_counting(reference, START, 4, 30, top_k=3), reference.corpus
    rolls = [word.roll for word in write(reference, START, 30).runs["real"].words]
    assert [word.roll for word in counting.words] == rolls
    book = f" {' '.join(corpus.vocabulary[word] for word in corpus.ids.tolist())} "
    copied = counting.copied["counted"]
    assert copied.longest == max(map(len, copied.stretches))
    for places in copied.stretches:
        assert f" {' '.join(counting.words[at].word for at in places)} " in book


def test_it_writes_an_experiments_own_text_and_a_pick_is_no_copy():
    tiny = tiny_experiment()
    free = write_by_counting(tiny, "Der müde Bär", 2, 5, 0)
    assert free.words[1].word in ("am", "beim") and free.copied["counted"].longest > 1
    picked = write_by_counting(tiny, "Der", 2, 1, counted="wald", counted_picks=[0], top_k=1)
    assert (picked.words[0].word, picked.copied["counted"].longest) == ("wald", 0)
    with pytest.raises(InputError, match="1 to 4, not 5"):
        write_by_counting(tiny, "Der", 5)
    with pytest.raises(ForbiddenError):
        write_by_counting(replace(tiny, corpus=replace(tiny.corpus, sentences=[])), "Der")
