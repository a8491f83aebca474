import json
import re

import pytest
import torch
from transformers import AutoConfig, AutoModel

from wordlens.model.errors import InputError
from wordlens.model.lab.anatomy import describing as anatomy
from wordlens.model.lab.anatomy.describing import (
    config_of,
    describe_config,
    parse_config,
    path_table,
)
from wordlens.model.lab.anatomy.families import BASE_2017, FAMILIES
from wordlens.model.lab.anatomy.results import anatomy_finding
from wordlens.model.lab.files.catalogue import BUILT_IN_MODELS
from wordlens.model.lab.files.model_files import is_downloaded, read_config

SMALL = {
    "hidden_size": 8,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 16,
}
LONG = SMALL | {"num_hidden_layers": 1000, "num_experts": 2, "num_experts_per_tok": 1}
ATTENTION = re.compile(r"\.(attn|self_attn|linear_attn|attention|self_attention|SelfAttention)\.")
FEED_FORWARD = re.compile(r"\.(mlp|ffn|fc1|fc2|DenseReluDense)\.|^layer\.(intermediate|output)\.")
NOT_MATRICES = ("bias", "A_log", "relative_attention_bias.weight")
UNUSUAL = {
    "olmo3": {"max_position_embeddings": 65_536},
    "qwen2_moe": {"decoder_sparse_step": 2, "mlp_only_layers": [3]},
    "deepseek_v2": {"num_experts_per_tok": 6, "first_k_dense_replace": 1},
}


def weights_in(layer, half):
    """Matrices only, leaving out biases and rates that happen to be stored with several axes."""
    return sum(
        weights.numel()
        for name, weights in layer.named_parameters(prefix="layer")
        if half.search(name) and weights.ndim > 1 and not name.endswith(NOT_MATRICES)
    )


@pytest.mark.parametrize("model_type", sorted(FAMILIES))
def test_counts_equal_the_weights_that_transformers_builds(model_type):
    config = AutoConfig.for_model(model_type, **UNUSUAL.get(model_type, {}))
    result = describe_config(json.loads(config.to_json_string(use_diff=False)))
    config.num_hidden_layers = depth = min(config.num_hidden_layers, 5)
    with torch.device("meta"):  # shapes without memory, so the sizes can be the real ones
        network = AutoModel.from_config(config)
    blocks = next(m for m in network.modules() if isinstance(m, torch.nn.ModuleList))
    assert [(layer.attention, layer.feed_forward) for layer in result.layers[:depth]] == [
        (weights_in(block, ATTENTION), weights_in(block, FEED_FORWARD)) for block in blocks[:depth]
    ]
    table = getattr(network.get_input_embeddings(), "weight", None)  # a vision model has none
    assert result.embedding == (None if table is None else table.numel())
    assert [note for note in result.notes if "encoder" not in note] == []


def test_counts_equal_those_of_a_saved_model(model):
    result = describe_config(config_of(model.name))
    assert result.attention == weights_in(model.network, ATTENTION)
    assert result.feed_forward == result.feed_forward_active
    assert result.feed_forward == weights_in(model.network, FEED_FORWARD)


def test_the_2017_block():
    layer = describe_config(config_of(BASE_2017)).layers[0]
    assert (layer.attention, layer.feed_forward) == (1_048_576, 2_097_152)


def test_every_built_in_model_has_its_config_shipped():
    assert {model.name for model in BUILT_IN_MODELS} <= set(anatomy.SHIPPED)


@pytest.mark.parametrize("name", sorted(set(anatomy.SHIPPED) - {BASE_2017}))
def test_shipped_facts_equal_the_real_config(name):
    notes = describe_config(config_of(name)).notes
    encoders = [model.name for model in BUILT_IN_MODELS if model.is_encoder]
    assert ["is an encoder" in note for note in notes] == [True] * (name in encoders)
    if is_downloaded(name):
        assert describe_config(config_of(name)) == describe_config(read_config(name))


def test_a_token_passes_through_only_its_chosen_experts():
    layer = describe_config(SMALL | {"num_experts": 10, "num_experts_per_tok": 2}).layers[0]
    router, expert = 8 * 10, 2 * 8 * 16
    assert layer.feed_forward == router + 10 * expert
    assert layer.feed_forward_active == router + 2 * expert


def test_a_nested_hybrid_has_one_full_layer_in_four():
    result = describe_config(AutoConfig.for_model("qwen3_5").to_dict())
    assert [layer.kind for layer in result.layers] == ["linear", "linear", "linear", "full"] * 8
    assert "Only the language model" in result.notes[0]


@pytest.mark.parametrize(
    ("fields", "kinds"),
    [
        ({"model_type": "qwen3_next", "full_attention_interval": 2}, ["linear", "full"]),
        ({"linear_attn_config": {"kda_layers": [2]}}, ["full", "linear"]),
        ({"sliding_window": 4}, ["sliding", "sliding"]),
        ({"sliding_window": 4, "use_sliding_window": False}, ["full", "full"]),
        ({"sliding_window": 4, "model_type": "gemma2"}, ["sliding", "full"]),
        ({"index_topk": 4}, ["sparse", "sparse"]),
        ({"compress_ratios": [0, 4, 0]}, ["sliding", "compressed"]),
    ],
)
def test_layer_types_that_are_implied(fields, kinds):
    assert [layer.kind for layer in describe_config(SMALL | fields).layers] == kinds


@pytest.mark.parametrize(
    "model_type", ["qwen2", "qwen2_moe", "gemma2", "gemma3_text", "gpt_oss", "cohere2", "olmo3"]
)
def test_windows_fall_on_the_layers_where_transformers_puts_them(model_type):
    fields = SMALL | {"num_hidden_layers": 8, "sliding_window": 4, "use_sliding_window": True}
    fields |= {"max_window_layers": 5}
    implied = describe_config(fields | {"model_type": model_type}).layers
    assert [layer.declared for layer in implied] == AutoConfig.for_model(
        model_type, **fields
    ).layer_types


@pytest.mark.parametrize(
    ("window", "context", "kind"),
    [(2047, 4096, "sliding"), (262_144, 131_072, "full"), (None, 4096, "full")],
)
def test_phis_window_counts_only_if_it_is_shorter_than_the_context(window, context, kind):
    sizes = {"sliding_window": window, "max_position_embeddings": context}
    result = describe_config(SMALL | sizes | {"model_type": "phi3"})
    assert [layer.kind for layer in result.layers] == [kind, kind]


@pytest.mark.parametrize(
    "fields",
    [
        {"model_type": "distilbert", "dim": 8, "n_layers": 2, "n_heads": 2, "hidden_dim": 32},
        {"model_type": "bloom", "n_embed": 8, "n_layer": 2, "num_attention_heads": 2},
        {"model_type": "bloom", "hidden_size": 8, "n_layer": 2, "n_head": 2, "n_inner": None},
    ],
)
def test_sizes_are_read_under_each_familys_own_names(fields):
    result = describe_config(fields)
    assert (result.attention, result.feed_forward) == (2 * 4 * 8 * 8, 2 * 2 * 8 * 32)


def test_what_is_unknown_is_said_and_not_counted():
    result = describe_config(SMALL | {"layer_types": ["wormhole", "linear_attention"]})
    assert result.unknown_layer_types == ["wormhole"]
    assert (result.attention, result.feed_forward) == (None, None)
    for cause in ("“wormhole”", "“linear_num_heads”", "names no architecture"):
        assert any(cause in note for note in result.notes)


def counts_in(result):
    layers_finding = {(layer.attention, layer.feed_forward) for layer in result.layers}
    return {result.attention, result.feed_forward, result.embedding}.union(*layers_finding) - {None}


@pytest.mark.parametrize("model_type", ["mamba", "mamba2", "falcon_mamba", "rwkv"])
def test_a_recurrent_model_gets_no_feed_forward_half(model_type):
    result = describe_config(AutoConfig.for_model(model_type).to_dict())
    assert counts_in(result) == set()
    assert re.search(r"cannot count.* none of its \d+ layers use full", anatomy_finding(result))


@pytest.mark.parametrize(
    "fields",
    [
        *("jamba", "bamba", "recurrent_gemma", "xlstm", "fnet", "albert", "wav2vec2"),
        {"d_model": 768, "n_layer": 24, "vocab_size": 50277, "ssm_cfg": {}},  # as Mamba came out
        {"model_type": "new", "text_config": SMALL},
    ],
    ids=str,
)
def test_an_unchecked_architecture_is_not_taken_for_a_transformer(fields):
    config = AutoConfig.for_model(fields).to_dict() if isinstance(fields, str) else fields
    result = describe_config(config)
    assert counts_in(result) == set() and "nothing is counted" in result.notes[-1]
    assert "full" not in {layer.kind for layer in result.layers}
    assert "does not know what" in anatomy_finding(result)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ('{\n"a": }', "line 2"),
        ("[1]", "JSON object"),
        ("[" * 100_000, "nested too deeply"),
        (" " * 200_001, "limit is 200,000"),
        ("{}", "no “hidden_size”"),
        (json.dumps(SMALL | {"hidden_size": "8"}), "whole number"),
        (json.dumps(SMALL | {"num_attention_heads": -1}), "whole number"),
        (json.dumps(SMALL | {"num_hidden_layers": 10**8}), "limit is 1,000"),
        (json.dumps(SMALL | {"layer_types": "full"}), "must be a list"),
        (json.dumps(SMALL | {"layer_types": ["conv"]}), "lists 1 layers"),
        (json.dumps(SMALL | {"name": "\ud800"}), "half of a character"),
        ('{"name": "\ud800"}', "half of a character"),
        (json.dumps(LONG | {"mlp_only_layers": [0] * 50_000}), "50,000 entries"),
        (json.dumps(LONG | {"linear_attn_config": {"kda_layers": [0] * 50_000}}), "50,000 entries"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_paste_is_explained(text, cause):
    with pytest.raises(InputError, match=cause):
        describe_config(parse_config(text))


def test_a_paste_may_start_with_a_byte_order_mark():
    assert parse_config("\ufeff" + json.dumps(SMALL)) == SMALL


def test_paths_and_work():
    rows = path_table(125, width=10, kernel=5, window=50)
    assert [row.path for row in rows] == [1, 125, 3, 3]
    assert [row.work for row in rows] == [156_250, 12_500, 62_500, 62_500]
    assert [row.path for row in path_table(2)] == [1, 2, 1, 1]
    with pytest.raises(InputError, match="from 2"):
        path_table(1)
