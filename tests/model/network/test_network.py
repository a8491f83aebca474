"""The model in torch, and what must equal it: the NumPy pass, and a training step's sliced loss."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.functional import cross_entropy, scaled_dot_product_attention

from wordlens.model.network import sliced_loss
from wordlens.model.network.one_head import OneHead
from wordlens.model.network.one_step import before_and_after
from wordlens.model.network.sampled_softmax import CandidateSampler
from wordlens.model.network.sentence_pass import SentencePass
from wordlens.model.network.sliced_loss import exact_loss
from wordlens.model.training.recipes import RECIPES
from wordlens.model.training.stepper import Stepper, initial_model

WORDS = 150
RECIPE = replace(RECIPES["reference"], dim=16, context=24, windows=9)
WINDOWS = torch.randint(WORDS, (9, 25), generator=torch.Generator().manual_seed(0))
INPUTS, TARGETS = WINDOWS[:, :-1], WINDOWS[:, 1:]
sentences = st.lists(st.integers(0, WORDS - 1), min_size=1, max_size=12)


def new_model():
    return initial_model(WORDS, RECIPE, seed=0)


def plain_loss(model, windows=WINDOWS):
    return cross_entropy(model(windows[:, :-1]).flatten(0, 1), windows[:, 1:].flatten())


def gradients_of(model):
    return {name: weights.grad for name, weights in model.named_parameters()}


def step_on_the_windows(model, monkeypatch, precision=torch.float32, **changes):
    """One training step, which leaves its gradients in the model. Returns its loss."""
    recipe = replace(RECIPE, **changes)
    stepper = Stepper(model, WINDOWS.flatten().numpy(), recipe, seed=0, precision=precision)
    monkeypatch.setattr(stepper, "_draw_windows", lambda: WINDOWS)
    return stepper.step()


@pytest.fixture
def thin_slices(monkeypatch):
    """Three slices, the last of them short."""
    monkeypatch.setattr(sliced_loss, "SLICE_CELLS", 1)


def test_the_head_is_torchs_causal_attention():
    model = new_model()
    held = model.embedding(INPUTS) + model.position(torch.arange(24))
    parts = (layer(held) for layer in (model.query, model.key, model.value))
    expected = model.output(held + scaled_dot_product_attention(*parts, is_causal=True))
    torch.testing.assert_close(model(INPUTS), expected)


@given(sentences, sentences)
def test_later_words_change_nothing_before_them(start, rest):
    model, length = new_model(), len(start)
    whole = model.attend(torch.tensor([start + rest]))
    torch.testing.assert_close(whole.stream[:, :length], model.attend(torch.tensor([start])).stream)
    assert not whole.weights.triu(diagonal=1).any()
    torch.testing.assert_close(whole.weights.sum(dim=-1), torch.ones(1, length + len(rest)))


def test_a_hidden_word_is_seen_only_by_itself():
    hidden = torch.tensor([[[False] * 3, [True, False, False], [True, False, False]]])
    weights = new_model().attend(torch.tensor([[3, 4, 5]]), hidden).weights[0]
    assert weights[:, 0].tolist() == [1, 0, 0]
    assert weights[1].tolist() == [0, 1, 0]


@given(sentences)
def test_one_sentences_pass_takes_the_models_steps(ids):
    model = new_model().requires_grad_(False)
    ours, inputs = SentencePass(model.arrays(), ids), torch.tensor([ids])
    for name, expected in vars(model.attend(inputs)).items():
        np.testing.assert_allclose(getattr(ours, name), expected[0], atol=1e-5, err_msg=name)
    np.testing.assert_allclose(ours.next_after(-1), model(inputs)[0, -1].softmax(-1), rtol=1e-4)
    last = SentencePass(model.arrays(), ids, last_only=True)
    np.testing.assert_allclose(last.weights, ours.weights[-1:], atol=1e-5)
    np.testing.assert_allclose(last.stream, ours.stream[-1:], atol=1e-5)


def test_hiding_words_in_one_pass_equals_masking_them():
    model, ids = new_model().requires_grad_(False), [3, 4, 3, 5]
    variants = [[], [1], [0, 1, 2]]
    reading = SentencePass(model.arrays(), ids)
    found = reading.predict(reading.streams_hiding(variants))
    for places, probabilities in zip(variants, found, strict=True):
        hidden = torch.zeros(4, 4, dtype=torch.bool)
        hidden[:, places] = True
        stream = model.attend(torch.tensor([ids]), hidden.fill_diagonal_(False)).stream
        np.testing.assert_allclose(
            probabilities, model.output(stream[0, -1]).softmax(-1), rtol=1e-4
        )


@pytest.mark.parametrize("rate", [0.01, 1.0])
@pytest.mark.parametrize("ids", [[7], [3, 4, 3, 5, 3]])
def test_one_step_equals_autograds(ids, rate):
    model, inputs, target = new_model(), torch.tensor([ids]), torch.tensor(4)
    weights, descent = model.arrays(), torch.optim.SGD(model.parameters(), rate)
    for moment in before_and_after(weights, ids, 4, rate):
        attended, loss = model.attend(inputs), cross_entropy(model(inputs)[0, -1], target)
        cosines = torch.cosine_similarity(attended.queries[0, -1:], attended.keys[0])
        assert moment.loss == pytest.approx(loss.item(), abs=1e-4)
        assert moment.scores == pytest.approx(attended.scores[0, -1].tolist(), abs=1e-4)
        assert moment.weights == pytest.approx(attended.weights[0, -1].tolist(), abs=1e-5)
        assert moment.angles == pytest.approx(cosines.acos().rad2deg().tolist(), abs=1e-2)
        loss.backward()
        descent.step()
    np.testing.assert_equal(weights, new_model().arrays())


@pytest.mark.parametrize(("precision", "error"), [(torch.float32, 1e-5), (torch.bfloat16, 0.03)])
def test_a_steps_gradients_equal_plain_autograds(thin_slices, monkeypatch, precision, error):
    fast, plain = new_model(), new_model()
    loss = step_on_the_windows(fast, monkeypatch, precision)
    expected = plain_loss(plain)
    expected.backward()

    assert loss == pytest.approx(expected.item(), rel=error)
    for name, wanted in gradients_of(plain).items():
        assert (gradients_of(fast)[name] - wanted).norm() < error * wanted.norm(), name


def test_sampled_gradients_equal_autograds_on_the_same_candidates(thin_slices, monkeypatch):
    fast, plain = new_model(), new_model()
    ids = TARGETS.unique()
    log_inclusion = -torch.linspace(0, 2, len(ids))
    monkeypatch.setattr(CandidateSampler, "draw", lambda *_: (ids, log_inclusion))
    step_on_the_windows(fast, monkeypatch, candidates=len(ids))

    scores = torch.full((*INPUTS.shape, WORDS), -torch.inf)
    scores[..., ids] = plain(INPUTS)[..., ids] - log_inclusion
    cross_entropy(scores.flatten(0, 1), TARGETS.flatten()).backward()
    assert len(ids) < WORDS
    torch.testing.assert_close(gradients_of(fast), gradients_of(plain))


def test_training_runs_the_models_own_attention(monkeypatch):
    model, passes = new_model(), []
    model.query.register_forward_hook(lambda _, inputs, queries: passes.append(queries.shape))
    step_on_the_windows(model, monkeypatch)
    assert passes == [(9, 24, 16)]


def test_each_candidate_is_drawn_as_often_as_its_correction_says():
    generator, counts = torch.Generator().manual_seed(0), 3000 // torch.arange(1, 301)
    sampler = CandidateSampler(counts, size=100, targets=40, generator=generator)
    estimate = torch.zeros(300)
    for _ in range(500):
        targets = torch.multinomial(counts.float(), 40, replacement=True, generator=generator)
        ids, log_inclusion = sampler.draw(targets)
        assert torch.isin(targets, ids).all()
        estimate[ids] += (-log_inclusion).exp() / 500
    assert estimate.view(10, 30).mean(dim=1).tolist() == pytest.approx([1] * 10, abs=0.05)


def test_the_exact_loss_equals_the_plain_one(thin_slices):
    model, windows = new_model(), WINDOWS.repeat(5, 1)
    assert exact_loss(model, windows) == pytest.approx(plain_loss(model).item(), rel=1e-5)


def test_the_stepper_equals_a_plain_loop_with_adam():
    # A text of one window, so that both loops see the same words.
    text, plain = WINDOWS[:1], new_model()
    stepper = Stepper(new_model(), text[0].numpy(), RECIPE, seed=0, precision=torch.float32)
    adam = torch.optim.Adam(plain.parameters(), lr=3e-3)
    for _ in range(5):
        adam.zero_grad()
        loss = plain_loss(plain, text)
        loss.backward()
        adam.step()
        assert stepper.step() == pytest.approx(loss.item(), rel=1e-5)
    torch.testing.assert_close(stepper.model.state_dict(), plain.state_dict(), atol=1e-4, rtol=0)


def test_first_weights_are_spread_like_torchs_defaults():
    with torch.random.fork_rng():
        torch.manual_seed(1)
        defaults = OneHead(2000, 64, 96).arrays()
    for name, weights in initial_model(2000, RECIPES["reference"], seed=0).arrays().items():
        assert np.std(weights) == pytest.approx(np.std(defaults[name]), rel=0.05), name


def test_the_learning_rate_falls_to_nothing_over_the_cooldown():
    recipe = replace(RECIPE, steps=100, learning_rate=1.0, cooldown=0.5)
    assert [recipe.learning_rate_at(step) for step in (0, 50, 75, 100)] == [1, 1, 0.5, 0]
