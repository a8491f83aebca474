"""Counting a layer's weights from a config. Matrices only: no biases and no norms."""

from collections.abc import Mapping
from typing import Any

from ..errors import InputError

LARGEST_SIZE = 10**9
# One size goes by many names.
SYNONYMS = {
    "hidden_size": ("n_embd", "d_model", "dim"),
    "num_hidden_layers": ("n_layer", "n_layers", "num_layers"),
    "num_attention_heads": ("n_head", "n_heads", "num_heads"),
    "intermediate_size": ("n_inner", "ffn_dim", "d_ff", "hidden_dim"),
    "max_position_embeddings": ("n_positions", "max_seq_len", "model_max_length"),
    "num_experts": ("num_local_experts", "n_routed_experts"),
    "num_experts_per_tok": ("num_experts_per_token",),
    "n_shared_experts": ("num_shared_experts",),
}
# What a config leaves unsaid, and only the architecture's code shows.
INNER_IS_FOUR_WIDTHS = {"gpt2", "gptj", "gpt_neo", "gpt_bigcode", "bloom"}
GATED_FEED_FORWARD = ("gemma",)
GATED_QUERIES = ("qwen3_5", "qwen3_next")
GATED_LATENT_OUTPUT = {"hy_v4"}


class UnsaidError(Exception):
    """The config lacks a size that a count needs."""


class Config:
    """A config's fields. It may have been pasted, so none is trusted to have the right type."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.fields = fields
        self.model_type = str(fields.get("model_type") or "unnamed")[:60]

    def get(self, name: str) -> int:
        """A size, or 0 if the config has none."""
        for key in (name, *SYNONYMS.get(name, ())):
            value = self.fields.get(key)
            if value is not None:
                if type(value) is not int or not 0 <= value <= LARGEST_SIZE:
                    raise InputError(f"“{key}” must be a whole number from 0 to {LARGEST_SIZE:,}.")
                return value
        return 0

    def __getitem__(self, name: str) -> int:
        if size := self.get(name):
            return size
        raise UnsaidError(name)

    def listed(self, name: str) -> list[Any]:
        value = self.fields.get(name) or []
        if not isinstance(value, list):
            raise InputError(f"“{name}” must be a list.")
        return value

    def of_layer(self, name: str, layer: int) -> Any:
        values = self.listed(name)
        return values[layer] if layer < len(values) else None

    def section(self, name: str) -> "Config":
        value = self.fields.get(name)
        return Config(value if isinstance(value, dict) else {})


def softmax_attention(config: Config) -> int:
    if config.get("kv_lora_rank"):
        return _latent_attention(config)
    width, heads = config["hidden_size"], config["num_attention_heads"]
    head = config.get("head_dim") or width // heads
    shared = 1 if config.fields.get("multi_query") else config.get("num_key_value_heads") or heads
    gate = heads if config.model_type.startswith(GATED_QUERIES) else 0
    return width * head * (2 * heads + 2 * shared + gate)  # query and output; key and value


def _latent_attention(config: Config) -> int:
    """Queries, keys and values that pass through a narrow middle, as in DeepSeek V3."""
    width, heads = config["hidden_size"], config["num_attention_heads"]
    plain, rotated = config["qk_nope_head_dim"], config.get("qk_rope_head_dim")
    value, middle = config["v_head_dim"], config["kv_lora_rank"]
    queries, query_middle = heads * (plain + rotated), config.get("q_lora_rank")
    query = query_middle * (width + queries) if query_middle else width * queries
    key_and_value = width * (middle + rotated) + middle * heads * (plain + value)
    outputs = 2 if config.model_type in GATED_LATENT_OUTPUT else 1
    return query + key_and_value + outputs * heads * value * width


def sparse_attention(config: Config, layer: int) -> int:
    """Softmax attention, and the indexer that chooses its keys."""
    if config.of_layer("indexer_types", layer) == "shared":
        return softmax_attention(config)
    width, heads, head = config["hidden_size"], config["index_n_heads"], config["index_head_dim"]
    indexer = config["q_lora_rank"] * heads * head + width * (head + heads)
    pool = config.get("index_kpool")
    return softmax_attention(config) + indexer + (head * (pool + width) if pool else 0)


def linear_attention(config: Config) -> int:
    width = config["hidden_size"]
    if heads := config.get("linear_num_value_heads"):  # gated DeltaNet, as in Qwen3.5
        keys = config["linear_num_key_heads"] * config["linear_key_head_dim"]
        values = heads * config["linear_value_head_dim"]
        mixed = (2 * keys + values) * (width + config["linear_conv_kernel_dim"])
        return mixed + 2 * width * (values + heads)  # gate and output; two rates for each head
    nested = config.section("linear_attn_config")  # Kimi's delta attention
    heads = nested.get("num_heads") or config["linear_num_heads"]
    head = nested.get("head_dim") or config["linear_head_dim"]
    kernel = nested.get("short_conv_kernel_size") or config["linear_conv_kernel_dim"]
    inner = heads * head
    two_gates = 2 * head * (width + inner)
    return 3 * inner * (width + kernel) + inner * width + two_gates + heads * width


def feed_forward(config: Config, layer: int) -> tuple[int, int]:
    """All the weights, and those that one token passes through."""
    width = config["hidden_size"]
    activation = str(config.fields.get("hidden_act"))
    gated = activation in ("silu", "swish") or "glu" in activation
    gated = gated or config.model_type.startswith(GATED_FEED_FORWARD)
    per_unit = (3 if gated else 2) * width
    if not _has_experts(config, layer):
        if config.model_type in INNER_IS_FOUR_WIDTHS and not config.get("intermediate_size"):
            return (per_unit * 4 * width,) * 2
        return (per_unit * config["intermediate_size"],) * 2

    experts = config["num_experts"]
    expert = per_unit * (config.get("moe_intermediate_size") or config["intermediate_size"])
    always = width * experts + expert * config.get("n_shared_experts")  # the router, and shared
    if shared := config.get("shared_expert_intermediate_size"):
        always += per_unit * shared + width  # with a gate of its own
    chosen = min(config["num_experts_per_tok"], experts)
    return always + experts * expert, always + chosen * expert


def _has_experts(config: Config, layer: int) -> bool:
    if declared := config.of_layer("mlp_layer_types", layer):
        return bool(declared != "dense")
    return (
        config.get("num_experts") > 1
        and layer >= config.get("first_k_dense_replace")
        and layer not in config.listed("mlp_only_layers")
        and (layer + 1) % (config.get("decoder_sparse_step") or 1) == 0
    )
