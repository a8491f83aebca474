import numpy as np
import pytest
import torch

from wordlens.model.errors import InputError
from wordlens.model.lab.examples import REPEATING_TEXT
from wordlens.model.lab.experiments.heads import head_maps, open_head, run_heads, score_heads
from wordlens.model.lab.habits import HeadScores

TEXT = "the dog saw the other dog"


def test_weights_and_predictions_equal_a_plain_pass(model, plain):
    result, weights = run_heads(model, TEXT)
    output = plain(model).run(TEXT, output_attentions=True)
    np.testing.assert_allclose(weights, torch.cat(output.attentions), atol=1e-5)
    expected = output.logits[0, -1].softmax(-1).topk(10).values.tolist()
    assert [token.probability for token in result.next] == pytest.approx(expected, abs=1e-5)
    assert "".join(result.tokens) == TEXT


def test_a_hybrid_keeps_its_real_layer_numbers(tiny):
    result, _ = run_heads(tiny("qwen3_5_text"), TEXT)
    assert [layer.matrix for layer in result.layers] == [None, 0, None, 1]
    assert [len(layer.heads) for layer in result.layers] == [0, 4, 0, 4]
    assert "Layer 2 is a linear attention layer" in result.layers[2].note


def test_scores_of_heads_with_known_habits():
    previous, first, repeated = (np.eye(4)[keys] for keys in ([0, 0, 1, 2], [0] * 4, [0, 1, 2, 1]))
    assert score_heads(np.stack([previous, first, repeated]), [7, 8, 9, 8]) == [
        HeadScores(previous=1, first=1 / 3, repeated=0, induction=1),
        HeadScores(previous=1 / 3, first=1, repeated=0, induction=0),
        HeadScores(previous=0, first=0, repeated=1, induction=0),
    ]


@pytest.mark.slow
def test_the_control_is_uniform_causal_attention(gpt2):
    result, weights = run_heads(gpt2, TEXT)
    assert weights.shape == (12, 12, 6, 6)
    assert result.uniform.previous == pytest.approx(np.mean([1 / 2, 1 / 3, 1 / 4, 1 / 5, 1 / 6]))
    assert result.uniform.repeated == pytest.approx(1 / 6)  # only " dog" repeats as a token
    assert result.layers[4].heads[11].previous > 0.95


def test_one_token_has_a_matrix_but_no_scores(tiny):
    result, weights = run_heads(tiny("gpt2"), "a")
    assert weights.shape == (2, 4, 1, 1)
    assert result.uniform == result.layers[0].heads[0] == HeadScores(None, None, None)


def test_the_limit_is_128_tokens(tiny):
    assert len(run_heads(tiny("gpt2"), " the" * 128)[0].tokens) == 128
    with pytest.raises(InputError, match="129 tokens"):
        run_heads(tiny("gpt2"), " the" * 129)


@pytest.mark.slow
def test_gpt2s_heads_are_named_by_what_they_do(gpt2):
    habits = open_head(head_maps(gpt2, REPEATING_TEXT)).habits
    assert [habits[head] for head in ("4.11", "0.5", "5.5")] == [
        "previous",
        "repeated",
        "induction",
    ]
    assert open_head(head_maps(gpt2, "One word after another")).habits["5.5"] == "first"


def test_a_whole_layer_is_the_mean_of_its_heads(tiny, plain):
    opened = open_head(head_maps(tiny("gpt2"), TEXT), "1")
    expected = plain(tiny("gpt2")).run(TEXT, output_attentions=True).attentions[1][0].mean(0)
    np.testing.assert_allclose(opened.weights, expected, atol=2e-3)
