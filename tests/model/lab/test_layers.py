"""The guess after each layer, and one word's vectors in several sentences."""

from itertools import combinations

import numpy as np
import pytest
import torch
from torch.nn.functional import cosine_similarity

from wordlens.model.lab.experiments.layers import LAYERS_PROMPTS, layers_finding, run_layers
from wordlens.model.lab.experiments.meanings import TWO_MEANINGS, Meanings, run_context

PROMPT = "The suitcase was too big for the"


@pytest.mark.parametrize(
    ("kind", "norm"),
    [("gpt2", "ln_f"), ("llama", "norm"), ("qwen3_5_text", "norm"), ("rwkv", "ln_out")],
)
def test_each_layers_guess_is_its_state_through_the_final_norm_once(tiny, plain, kind, norm):
    result, direct = run_layers(tiny(kind), PROMPT, "car"), plain(tiny(kind))
    *early, last = (
        states[0, -1] for states in direct.run(PROMPT, output_hidden_states=True).hidden_states
    )
    normed = [*map(getattr(direct.network.base_model, norm), early), last]
    odds = direct.network.get_output_embeddings()(torch.stack(normed)).softmax(-1)
    assert [[guess.id for guess in layer.top] for layer in result.layers] == odds.topk(5)[
        1
    ].tolist()
    (car,), followed = direct.ids(" car"), result.followed[0]
    assert followed.probabilities == pytest.approx(odds[:, car].tolist(), rel=1e-3)
    assert followed.ranks == ((odds > odds[:, car, None]).sum(-1) + 1).tolist()
    assert len(followed.shuffled_ranks) == len(followed.ranks)
    assert followed.shuffled_ranks != followed.ranks


def test_one_word_cannot_be_shuffled_and_has_no_control(tiny):
    result = run_layers(tiny("gpt2"), "a")
    assert (result.shuffles, result.followed[0].shuffled_ranks) == (0, None)


@pytest.mark.slow
def test_gpt2_first_says_mary_at_layer_11(gpt2):
    result = run_layers(gpt2, LAYERS_PROMPTS[0])
    mary, john = result.following("Mary"), result.following("John")
    assert mary.ranks.index(1) == 11
    assert np.log(mary.probabilities[-1] / john.probabilities[-1]) == pytest.approx(2.109, abs=2e-3)
    assert "settles on “Mary” after layer 10" in layers_finding(result, mary)


def test_cosines_are_of_the_words_last_token_and_the_baseline_of_the_rest(model, plain):
    sentences, direct = ["She saw a zebra", "No zebra was there", "The zebra"], plain(model)
    result, size = run_context(model, "Zebra", sentences), len(direct.ids("zebra"))
    own, others = [], []
    for sentence in sentences:
        states = torch.cat(direct.run(sentence, output_hidden_states=True).hidden_states)
        start = len(direct.ids(sentence.partition("zebra")[0]))  # the space is a token of its own
        own.append(states[:, start + size - 1])
        others.append(torch.cat([states[:, :start], states[:, start + size :]], dim=1))
    words = torch.stack(own, dim=1)
    assert size > 1
    np.testing.assert_allclose(result.cosines, all_cosines(words, words), atol=1e-5)
    unrelated = torch.cat(
        [all_cosines(*pair).flatten(1) for pair in combinations(others, 2)], dim=1
    )
    np.testing.assert_allclose(result.baseline, unrelated.mean(1), atol=1e-5)


def all_cosines(one, other):
    return cosine_similarity(one[:, :, None], other[:, None], dim=-1)


@pytest.mark.slow
def test_the_two_meanings_of_bank_part_in_gpt2s_middle_layers(gpt2):
    first, second = TWO_MEANINGS["bank"]
    meanings = Meanings.of(run_context(gpt2, "bank", [*first, *second]), len(first))
    gaps = np.subtract(meanings.within, meanings.across)
    assert abs(gaps[[0, 12]]).max() < 0.005
    assert gaps[6] == pytest.approx(0.1, abs=0.02)
