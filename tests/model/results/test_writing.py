"""The small model writes. Its odds are checked against `OneHead` itself."""

from itertools import pairwise

import numpy as np
import pytest
import torch

from wordlens.model.api import OneHead, write
from wordlens.model.errors import InputError
from wordlens.model.network.sampling import draw

from ...fixtures.samples import tiny_experiment

START = "she was very"


def words_of(writing, run="real"):
    return [written.word for written in writing.runs[run].words]


@pytest.mark.parametrize("run", ["real", "shuffled"])
def test_odds_and_attention_are_the_models_own_also_once_the_window_slides(reference, run):
    writing, index = write(reference, START, 100, 0.5), reference.corpus.index
    model = OneHead.from_arrays(reference.runs[run].at(None).weights).requires_grad_(False)
    ids = [index[word] for word in (*START.split(), *words_of(writing, run))]
    for place in (0, 1, 93, 94, 99):
        word, window = writing.runs[run].words[place], torch.tensor([ids[: 3 + place][-96:]])
        scores, own = model(window)[0, -1], index[word.word]
        assert word.probability == pytest.approx(scores.softmax(-1)[own].item(), rel=1e-3)
        odds = (scores[1:] / 0.5).softmax(-1)[own - 1].item()
        assert word.odds == pytest.approx(odds, rel=1e-3)
        assert word.start <= word.roll < word.start + word.odds
        held = model.embedding(window[0]) + model.position.weight[: window.shape[1]]
        matches = model.key(held) @ model.query(held[-1]) / held.shape[-1] ** 0.5
        np.testing.assert_allclose(word.attention, matches.softmax(-1), atol=1e-4)


def test_the_runs_share_their_rolls_and_more_words_change_no_earlier_one(reference):
    short, long = write(reference, START, 5), write(reference, START, 30)
    real, shuffled = ([written.roll for written in run.words] for run in long.runs.values())
    assert real == shuffled
    assert words_of(long)[:5] == words_of(short) != words_of(write(reference, START, 5, seed=1))


def test_a_picked_word_changes_only_what_follows_in_its_own_run(reference):
    free = write(reference, START, 8)
    kept = [*words_of(free)[:2], "garden"]
    picked = write(reference, START, 8, kept={"real": " ".join(kept)})
    assert words_of(picked)[:3] == kept and words_of(picked)[3:] != words_of(free)[3:]
    assert picked.runs["real"].words[2].rolled == words_of(free)[2]
    assert picked.runs["real"].pairs.count == 7
    assert picked.runs["shuffled"] == free.runs["shuffled"]


def test_only_the_trained_real_run_writes_more_of_the_texts_word_pairs_than_luck(reference):
    corpus, writing = reference.corpus, write(reference, START, 200)
    real, shuffled = (run.pairs for run in writing.runs.values())
    assert real.found - real.chance > 30 > 2 * abs(shuffled.found - shuffled.chance)
    in_text = set(pairwise(corpus.ids.tolist()))
    ids = [corpus.index[word] for word in ("very", *words_of(writing))]
    assert real.found == sum(pair in in_text for pair in pairwise(ids))
    untrained = write(reference, START, 200, step=0)
    assert untrained.runs["real"].pairs.found < 10 and "one model" in untrained.finding


def test_the_finding_speaks_of_phrases_only_where_the_word_pairs_beat_chance(reference):
    assert "it writes only a jumble" in write(reference, START, 60).finding
    assert "does not clearly show" in write(reference, START, 60, temperature=10).finding


def test_a_cut_applies_to_both_runs_and_a_word_that_was_cut_can_still_be_picked(reference):
    greedy, narrow = write(reference, START, 8, 0), write(reference, START, 8, 1.5, top_k=1)
    assert all(words_of(narrow, run) == words_of(greedy, run) for run in narrow.runs)
    picked = write(reference, START, 2, kept={"real": "garden"}, top_p=0.2).runs["real"].words[0]
    assert (picked.word, picked.odds, picked.picked) == ("garden", 0, True)
    assert picked.cut.share >= 0.2 > picked.cut.before[-1] > 0


def test_it_writes_in_an_experiments_own_words():
    writing = write(tiny_experiment(), "Der müde Bär", temperature=10)
    assert set(words_of(writing)) <= set(tiny_experiment().corpus.vocabulary[1:])


def test_evenly_spread_rolls_draw_each_word_by_its_odds_and_never_the_unknown_token():
    scores = np.log([0.5, 0.1, 0.2, 0.1, 0.1])
    for temperature, counts in ((1, [0, 14, 28, 14, 14]), (0.5, [0, 10, 40, 10, 10])):
        drawn = [draw(scores, temperature, (at + 0.5) / 70, first=1) for at in range(70)]
        assert np.bincount([outcome.taken.id for outcome in drawn]).tolist() == counts
    assert (
        draw(scores, 0, 0.99, first=1).taken.id == draw(scores, 1e-300, 0.99, first=1).taken.id == 2
    )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"words": 201}, "1 to 200"),
        ({"temperature": -1}, "0 to 10"),
        ({"seed": -1}, "seed"),
        ({"top_k": -1}, "top_k"),
        ({"top_p": 1.1}, "“top_p” must be from 0 to 1"),
        ({"top_p": float("nan")}, "top_p"),
        ({"kept": {"real": "zzyzx"}}, "not in this model's vocabulary"),
        ({"kept": {"real": "the " * 201}}, "At most 200"),
        ({"kept": {"third": "the"}}, "not “third”"),
    ],
)
def test_what_cannot_be_written_is_refused(reference, changes, cause):
    with pytest.raises(InputError, match=cause):
        write(reference, START, **changes)
