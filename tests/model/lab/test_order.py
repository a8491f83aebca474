import copy

import pytest
import torch

from wordlens.model.errors import InputError
from wordlens.model.lab.examples import ORDER_TEXT
from wordlens.model.lab.experiments.order import run_order


@pytest.mark.slow
def test_gpt2_is_blind_to_order_only_at_its_first_attention_step(gpt2):
    result = run_order(gpt2, ORDER_TEXT)
    assert result.first_attention_gap.without_positions < 1e-4
    assert result.first_attention_gap.with_positions > 0.3
    assert 10 < result.first_attention_scale.without_positions < 30
    assert len(result.layers) == 12
    assert all(layer.attention_gap.without_positions > 0.1 for layer in result.layers[1:])


@pytest.mark.parametrize("setting", ["with_positions", "without_positions"])
def test_gaps_equal_those_of_a_copy_whose_table_is_really_zeroed(tiny, plain, setting):
    model = tiny("gpt2")
    result = run_order(model, ORDER_TEXT)
    stack = copy.deepcopy(plain(model).network.transformer)
    if setting == "without_positions":
        stack.wpe.weight.zero_()
    ids = torch.tensor(plain(model).ids(ORDER_TEXT))
    states = stack.wte(torch.stack([ids, *(ids[shuffle] for shuffle in result.shuffles)]))
    states = states + stack.wpe.weight[: len(ids)]
    mask = torch.full((len(ids), len(ids)), -1e30).triu(1)
    for block, layer in zip(stack.h, result.layers, strict=True):
        attended = block.attn(block.ln_1(states), attention_mask=mask)[0]
        states = block(states, attention_mask=mask)
        for output, gap, scale in (
            (attended[:, -1], layer.attention_gap, layer.attention_scale),
            (states[:, -1], layer.block_gap, layer.block_scale),
        ):
            expected = float((output - output[0]).abs().max())
            assert getattr(gap, setting) == pytest.approx(expected, abs=1e-4)
            assert getattr(scale, setting) == pytest.approx(float(output[0].abs().max()), abs=1e-4)


def test_another_architectures_table_is_found(tiny):
    gap = run_order(tiny("opt"), ORDER_TEXT).first_attention_gap
    assert gap.without_positions < 1e-4 < 0.1 < gap.with_positions


def test_every_shuffle_changes_the_text_and_keeps_its_last_token(tiny):
    assert run_order(tiny("gpt2"), " the car was").shuffles == [[1, 0, 2]] * 8


@pytest.mark.parametrize("text", [" the", " the car", " the the the car"])
def test_a_text_that_cannot_be_shuffled_is_refused(tiny, text):
    with pytest.raises(InputError, match="two different tokens"):
        run_order(tiny("gpt2"), text)


@pytest.mark.parametrize("model_type", ["llama", "qwen3_5_text"])
def test_a_rotary_model_says_why_not(tiny, model_type):
    with pytest.raises(InputError, match=r"no position table.*rotating"):
        run_order(tiny(model_type), ORDER_TEXT)
