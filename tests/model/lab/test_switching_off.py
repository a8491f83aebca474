"""Heads switched off by hooks, against a copy of the model whose weights were zeroed."""

import copy

import numpy as np
import pytest
import torch

from wordlens.model.lab.examples import HEADS_TEXTS
from wordlens.model.lab.experiments.copying import random_texts, run_induction
from wordlens.model.lab.experiments.switch_off import run_ablation, switch_off

PROMPT, CANDIDATES = "The car was too big for the", ["car", "suitcase"]
PROJECTIONS = {
    "gpt2": "transformer.h.{}.attn.c_proj",
    "llama": "model.layers.{}.self_attn.o_proj",
    "qwen3_5_text": "model.layers.{}.self_attn.o_proj",
    "opt": "model.decoder.layers.{}.self_attn.out_proj",
    "gpt_neox": "gpt_neox.layers.{}.attention.dense",
    "bloom": "transformer.h.{}.self_attention.dense",
    "openai-gpt": "transformer.h.{}.attn.c_proj",
}


def without(direct, names):
    cut = copy.copy(direct)
    cut.network = copy.deepcopy(direct.network)
    for layer, head in (map(int, name.split(".")) for name in names):
        projection = cut.network.get_submodule(
            PROJECTIONS[cut.network.config.model_type].format(layer)
        )
        is_linear = isinstance(projection, torch.nn.Linear)
        (projection.weight.T if is_linear else projection.weight)[8 * head : 8 * head + 8] = 0
    return cut


@pytest.mark.parametrize("kind", PROJECTIONS)
def test_each_heads_effect_equals_a_plain_loop(tiny, plain, kind):
    result, direct = run_ablation(tiny(kind), PROMPT, CANDIDATES), plain(tiny(kind))
    intact = direct.contrast(PROMPT, CANDIDATES)
    assert result.contrast == pytest.approx(intact, abs=1e-4)
    layers = [layer for layer, row in enumerate(result.effect) if row]
    matrices = direct.run(PROMPT, output_attentions=True).attentions
    for layer, matrix in zip(layers, matrices, strict=True):
        lost = [without(direct, [f"{layer}.{at}"]).contrast(PROMPT, CANDIDATES) for at in range(4)]
        np.testing.assert_allclose(result.effect[layer], np.subtract(lost, intact), atol=1e-4)
        paid = [by_layer[layer] for by_layer in result.attention]
        np.testing.assert_allclose(paid, matrix[0, :, -1].T, atol=1e-5)


@pytest.mark.slow
def test_gpt2s_heads_have_the_published_effects(gpt2):
    result = run_ablation(gpt2, HEADS_TEXTS[2], ["Mary", "John"])
    published = {(9, 9): 2.272, (8, 6): 1.647, (8, 10): 1.736, (10, 7): 2.919, (11, 10): 2.660}
    found = {(a, b): result.contrast + result.effect[a][b] for a, b in published}
    assert found == pytest.approx(published, abs=2e-3)
    assert result.tokens[result.answer_position] == " Mary"


def test_several_heads_off_beside_as_many_others_from_the_same_layers(tiny, plain):
    result = switch_off(tiny("llama"), PROMPT, CANDIDATES, ["1.3", "0.2", "1.0", "1.3"])
    direct = plain(tiny("llama"))
    assert result.off == ["0.2", "1.0", "1.3"]
    for prediction, heads in ((result.before, []), (result.after, result.off)):
        expected = without(direct, heads).run(PROMPT).logits[0, -1].softmax(-1).topk(10).values
        np.testing.assert_allclose(
            [token.probability for token in prediction.next], expected, rtol=1e-3
        )
    for draw in result.draws:
        assert [name[0] for name in draw.heads] == ["0", "1", "1"]
        assert not set(draw.heads) & set(result.off)
        expected = without(direct, draw.heads).contrast(PROMPT, CANDIDATES)
        assert draw.value == pytest.approx(expected, abs=1e-4)
    assert len({tuple(draw.heads) for draw in result.draws}) > 1
    assert result.control.contrast == pytest.approx(np.mean([draw.value for draw in result.draws]))


@pytest.mark.parametrize(("kind", "starts"), [("gpt2", False), ("llama", True)])
def test_induction_scores_and_losses_equal_plain_passes(tiny, plain, kind, starts):
    model = tiny(kind, starts=starts)
    result, ids = run_induction(model), torch.tensor(random_texts(model)[0])
    assert ids.shape == (4, starts + 100) and ids[:, -100:-50].equal(ids[:, -50:])
    matrices = torch.stack(plain(model).network(ids, output_attentions=True).attentions)
    after_the_same = matrices.diagonal(-49, -2, -1)[..., -50:]
    np.testing.assert_allclose(result.score, after_the_same.mean((1, 3)), atol=1e-5)
    labels = ids.clone()
    labels[:, :-49] = -100
    for heads, loss in [
        ([], result.loss),
        *(vars(trial).values() for trial in (result.top, *result.draws)),
    ]:
        expected = without(plain(model), heads).network(ids, labels=labels).loss
        assert loss == pytest.approx(float(expected), abs=1e-3)
