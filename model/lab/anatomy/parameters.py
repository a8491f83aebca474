"""Counting a layer's weights from a config. Matrices only: no biases and no norms."""

from .config_fields import Config, UnsaidError


def softmax_attention(config: Config) -> int:
    if config.get("kv_lora_rank"):
        return _latent_attention(config)
    width, heads = config["hidden_size"], config["num_attention_heads"]
    head = config.get("head_dim") or width // heads
    # The larger Falcons say `multi_query` too, and their newer layout ignores it.
    is_newer = config.fields.get("new_decoder_architecture")
    is_single = config.fields.get("multi_query") and not is_newer
    shared = 1 if is_single else config.get("num_key_value_heads") or heads
    gate = heads if config.family.gated_queries else 0
    return width * head * (2 * heads + 2 * shared + gate)  # query and output; key and value


def _latent_attention(config: Config) -> int:
    """Queries, keys and values that pass through a narrow middle, as in DeepSeek V3."""
    width, heads = config["hidden_size"], config["num_attention_heads"]
    plain, rotated = config["qk_nope_head_dim"], config.get("qk_rope_head_dim")
    value, middle = config["v_head_dim"], config["kv_lora_rank"]
    queries, query_middle = heads * (plain + rotated), config.get("q_lora_rank")
    query = query_middle * (width + queries) if query_middle else width * queries
    key_and_value = width * (middle + rotated) + middle * heads * (plain + value)
    outputs = 2 if config.family.gated_latent_output else 1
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
    per_unit = (3 if _is_gated(config) else 2) * width
    if not _has_experts(config, layer):
        return (per_unit * _inner_width(config, layer),) * 2

    experts = config["num_experts"]
    expert = per_unit * (config.get("moe_intermediate_size") or _inner_width(config, layer))
    always = width * experts + expert * config.get("n_shared_experts")  # the router, and shared
    if shared := config.get("shared_expert_intermediate_size"):
        always += per_unit * shared + width  # with a gate of its own
    chosen = min(config["num_experts_per_tok"], experts)
    return always + experts * expert, always + chosen * expert


def embedding(config: Config) -> int | None:
    """Some models keep their words in fewer numbers, and widen them for the first layer."""
    words, width = config.get("vocab_size"), config.get("embedding_size") or config["hidden_size"]
    return words * width or None


def _is_gated(config: Config) -> bool:
    if config.family.gated is not None:
        return config.family.gated
    activation = config.text("hidden_act") or config.text("feed_forward_proj")
    return activation in ("silu", "swish") or "glu" in activation or "gated" in activation


def _inner_width(config: Config, layer: int) -> int:
    if size := config.get("intermediate_size", layer):
        return size
    if config.family.inner_is_four_widths:
        return 4 * config["hidden_size"]
    raise UnsaidError("intermediate_size")


def _has_experts(config: Config, layer: int) -> bool:
    if declared := config.of_layer("mlp_layer_types", layer):
        return bool(declared != "dense")
    return (
        config.get("num_experts") > 1
        and layer >= config.get("first_k_dense_replace")
        and layer not in config.listed("mlp_only_layers")
        and (layer + 1) % (config.get("decoder_sparse_step") or 1) == 0
    )
