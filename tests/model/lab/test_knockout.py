import numpy as np
import pytest
import torch

from wordlens.model.errors import InputError
from wordlens.model.lab.examples import DEFAULT_PAIR, prompts_of
from wordlens.model.lab.experiments.effects import hide_tokens, run_knockout
from wordlens.model.lab.running.packing import PACKABLE

PROMPT, CANDIDATES = prompts_of(DEFAULT_PAIR)[0], DEFAULT_PAIR.candidates


def plain_contrast(plain, hidden, *, padding_mask=False):
    length = len(plain.ids(PROMPT))
    allowed = torch.ones(length, length).tril().bool()
    for position in hidden:
        allowed[position + 1 :, position] = False
    mask = torch.where(allowed, 0.0, torch.finfo(torch.float32).min)[None, None]
    mask = allowed[-1:].long() if padding_mask else mask
    positions = torch.arange(length)[None]
    return plain.contrast(PROMPT, CANDIDATES, attention_mask=mask, position_ids=positions)


def assert_equals_plain_loop(result, plain, **how):
    intact = plain.contrast(PROMPT, CANDIDATES)
    effects = [plain_contrast(plain, [i], **how) - intact for i in range(len(result.tokens) - 1)]
    assert max(map(abs, effects)) > 0.05
    assert result.contrast == pytest.approx(intact, abs=1e-3)
    assert result.effect == pytest.approx(effects, abs=1e-3)
    paid = torch.cat(plain.run(PROMPT, output_attentions=True).attentions)[:, :, -1, :-1]
    np.testing.assert_allclose(result.attention_mean, paid.mean((0, 1)), atol=1e-4)
    np.testing.assert_allclose(result.attention_max, paid.amax((0, 1)), atol=1e-4)
    assert result.own_attention == pytest.approx(1 - float(paid.mean((0, 1)).sum()), abs=1e-4)


@pytest.mark.slow
def test_gpt2_gives_the_known_figures(gpt2):
    result = run_knockout(gpt2, PROMPT, CANDIDATES)
    assert len(result.tokens) == 26
    assert result.contrast == pytest.approx(2.694, abs=1e-3)
    attended = sorted(zip(result.attention_mean, result.tokens, strict=False), reverse=True)
    assert [(round(w, 2), token) for w, token in attended[:2]] == [(0.41, "The"), (0.08, ":")]
    effects = sorted(zip(result.effect, result.tokens, strict=False), key=lambda e: -abs(e[0]))
    assert [(round(e, 2), t) for e, t in effects[:2]] == [(-9.18, " suitcase"), (2.38, " car")]
    assert result.rho == pytest.approx(0.20, abs=0.01)
    assert result.mask_check.from_alone < 1e-4
    assert result.mask_check.from_intact == pytest.approx(0.98, abs=0.01)


@pytest.mark.parametrize("model_type", sorted(PACKABLE))
def test_packed_equals_a_plain_loop(tiny, plain, model_type):
    result = run_knockout(tiny(model_type), PROMPT, CANDIDATES)
    assert result.packed
    assert_equals_plain_loop(result, plain(tiny(model_type)))


def test_an_architecture_not_known_to_pack_gives_the_same_effects_unpacked(tiny, plain):
    result = run_knockout(tiny("opt"), PROMPT, CANDIDATES)
    assert not result.packed
    assert_equals_plain_loop(result, plain(tiny("opt")))


def test_a_short_sliding_window_is_kept(tiny, plain):
    model = tiny("mistral", sliding_window=6)
    result = run_knockout(model, PROMPT, CANDIDATES)
    assert result.effect[0] == pytest.approx(0, abs=1e-5)  # beyond the reach of two layers
    assert_equals_plain_loop(result, plain(model), padding_mask=True)


def test_knockout_reaches_a_hybrids_linear_layers(tiny, plain):
    model = tiny("qwen3_5_text")
    result = run_knockout(model, PROMPT, CANDIDATES)
    assert (result.packed, result.attention_layers) == (False, [1, 3])
    assert result.mask_check.from_alone < 1e-4 < 0.1 < result.mask_check.from_intact
    assert_equals_plain_loop(result, plain(model), padding_mask=True)


@pytest.mark.parametrize("hidden", [0, 2])
def test_a_hidden_token_could_have_been_any_other(model, hidden):
    contrasts = []
    for word in (" car", " because"):
        words = [" the", " was", " too", " the", " was"]
        words[hidden] = word
        result = hide_tokens(model, "".join(words), CANDIDATES, [hidden])
        contrasts.append((result.before.contrast, result.after.contrast))
    assert contrasts[0][0] != pytest.approx(contrasts[1][0], abs=1e-2)
    assert contrasts[0][1] == pytest.approx(contrasts[1][1], abs=1e-4)


def test_a_mask_that_misses_the_linear_layers_is_refused(tiny, monkeypatch):
    monkeypatch.setattr(
        "transformers.models.qwen3_5.modeling_qwen3_5.apply_mask_to_padding_states",
        lambda states, mask: states,
    )
    with pytest.raises(InputError, match="mask check failed"):
        run_knockout(tiny("qwen3_5_text"), PROMPT, CANDIDATES)
    with pytest.raises(InputError, match="mask check failed"):
        hide_tokens(tiny("qwen3_5_text"), PROMPT, CANDIDATES, [1])


def test_a_model_whose_positions_would_shift_is_refused(tiny):
    with pytest.raises(InputError, match="positions fixed"):
        run_knockout(tiny("bloom"), PROMPT, CANDIDATES)


@pytest.mark.parametrize("hidden", [[], [0], [7, 1, 7, 12]])
def test_hiding_several_equals_a_plain_pass(model, plain, hidden):
    result = hide_tokens(model, PROMPT, CANDIDATES, hidden)
    hybrid = "linear_attention" in model.layer_types
    expected = plain_contrast(plain(model), hidden, padding_mask=hybrid)
    assert result.after.contrast == pytest.approx(expected, abs=1e-3)
    assert result.before.contrast == pytest.approx(plain_contrast(plain(model), []), abs=1e-3)
    assert result.hidden == sorted(set(hidden))
    moved = result.after.next[0].probability != pytest.approx(result.before.next[0].probability)
    assert moved == bool(hidden)


@pytest.mark.parametrize("position", [-1, 2, 99])
def test_only_earlier_tokens_can_be_hidden(tiny, position):
    with pytest.raises(InputError, match="positions 0 to 1"):
        hide_tokens(tiny("gpt2"), " the car was", CANDIDATES, [position])


def test_the_shortest_prompts(model):
    result = run_knockout(model, " the car", CANDIDATES)
    assert len(result.effect) == 1
    assert result.rho is None
    with pytest.raises(InputError, match="at least two tokens"):
        run_knockout(model, " the", CANDIDATES)


@pytest.mark.parametrize("model_type", ["gpt2", "opt"])
def test_no_pass_grows_with_the_number_of_variants(tiny, model_type):
    model, sizes = tiny(model_type), []
    table = model.network.get_input_embeddings()
    with table.register_forward_pre_hook(lambda _, inputs: sizes.append(inputs[0].numel())):
        result = run_knockout(model, " the car" * 64, CANDIDATES)
    assert len(result.effect) == 127
    assert max(sizes) <= 512
