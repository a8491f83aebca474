"""What makes an experiment fair: one start, one seed, and labels that only ever grade."""

from dataclasses import replace

import numpy as np
import pytest

from wordlens.model.errors import InputError
from wordlens.model.experiment.losses import hold_out
from wordlens.model.text.corpus import Tags
from wordlens.model.training.live import Watcher
from wordlens.model.training.recipes import check_seed, choose_recipe
from wordlens.model.training.recorder import Recorder, recorded_steps, snapshot_steps
from wordlens.model.training.trainer import train
from wordlens.model.vectors.projection import aligned

from ...fixtures.samples import LABELS, TINY, designed_corpus, tiny_experiment


def same_weights(first, second):
    return all(np.array_equal(array, second.weights[name]) for name, array in first.weights.items())


def same_ends(first, second):
    return [same_weights(run.final, second.runs[name].final) for name, run in first.runs.items()]


def test_both_runs_start_alike_and_end_apart():
    real, shuffled = tiny_experiment().runs.values()
    assert same_weights(real.at(0), shuffled.at(0))
    assert not same_weights(real.final, shuffled.final)


def test_one_seed_gives_one_result_watched_or_not():
    corpus, seen = designed_corpus(), []
    first = train("first", corpus, TINY, seed=3)
    again = train("again", corpus, TINY, seed=3, report=seen.append)
    assert same_ends(first, again) == [True, True]
    assert first.runs["real"].history == again.runs["real"].history
    assert same_ends(first, train("other", corpus, TINY, seed=4)) == [False, False]
    assert (seen[-1].step, seen[-1].share) == (8, 1)
    assert seen[-1].curves["real"]["loss"].values == again.runs["real"].history.loss


def test_labels_never_reach_training():
    tags = {word: {"NOUN" if label == "tier" else "VERB": 9} for word, label in LABELS.items()}
    tagged = train("tagged", replace(designed_corpus(), tags=Tags("a test", tags, tags)), TINY)
    bare, from_file = train("bare", designed_corpus(), TINY), tiny_experiment()
    assert [len(trained.known_scores) for trained in (bare, tagged, from_file)] == [0, 1, 1]
    assert same_ends(bare, tagged) == same_ends(bare, from_file) == [True, True]


def test_only_the_real_run_learns_word_order():
    runs = train("longer", designed_corpus(), replace(TINY, steps=120)).runs
    real, shuffled = (run.history.held_out_loss[-1] for run in runs.values())
    # Each slot's word is drawn evenly, so no model can do better than this.
    floor = np.log([3, 4, 6, 4, 2, 6]).mean()
    assert real == pytest.approx(floor, abs=0.1)
    assert shuffled > 2.8


def test_blocks_10_30_and_50_are_held_out():
    trained, held = hold_out(np.arange(110_000))
    assert held[::2000].tolist() == [20_000, 60_000, 100_000]
    assert len(held) == 6000
    assert np.array_equal(np.sort([*trained, *held]), np.arange(110_000))


@pytest.mark.parametrize("steps", [1, 2, 7, 399, 400, 401, 4000, 20_000])
def test_any_length_of_run_records_its_start_and_end(steps):
    recorded = recorded_steps(steps)
    whole = snapshot_steps(recorded)
    assert recorded == sorted(set(recorded))
    assert len(recorded) <= 51
    assert (whole[0], whole[-1], len(whole)) == (0, steps, min(5, steps + 1))


def test_a_turned_and_mirrored_frame_is_put_back():
    before = np.random.default_rng(0).normal(size=(30, 2))
    np.testing.assert_allclose(aligned(before @ [[0.6, 0.8], [0.8, -0.6]], before), before)


def test_the_live_map_does_not_flip_when_its_axes_do():
    corpus = designed_corpus()
    recorder = Recorder(corpus, corpus.ids, TINY, 0)
    watcher = Watcher(corpus, None, {"real": recorder})
    before = watcher.look().map.runs["real"]
    recorder.embeddings[:] *= -1
    after = watcher.look().map.runs["real"]
    assert np.abs(before.x).max() > 0.05
    np.testing.assert_allclose([after.x, after.y], [before.x, before.y], atol=1e-3)


def test_settings_at_their_limits_are_taken():
    recipe = choose_recipe("quick", steps=20_000, dim=256)
    assert (recipe.steps, recipe.dim) == (20_000, 256)
    smallest = train("edge", designed_corpus(), choose_recipe("quick", 1, 2), seed=2**32 - 1)
    assert smallest.runs["real"].frames.shape == (2, 26, 2)


@pytest.mark.parametrize(
    ("choose", "message"),
    [
        (lambda: choose_recipe("slow"), "reference, quick, tuned"),
        (lambda: choose_recipe("quick", steps=0), "1 to 20,000"),
        (lambda: choose_recipe("quick", steps=20_001), "1 to 20,000"),
        (lambda: choose_recipe("quick", dim=1), "2 to 256"),
        (lambda: choose_recipe("quick", dim=10**30), "2 to 256"),
        (lambda: check_seed(-1), "0 to 4,294,967,295"),
        (lambda: check_seed(2**32), "0 to 4,294,967,295"),
        (lambda: check_seed(0, seeds=51), "1 to 50"),
    ],
)
def test_settings_beyond_their_limits_are_refused(choose, message):
    with pytest.raises(InputError, match=message):
        choose()
