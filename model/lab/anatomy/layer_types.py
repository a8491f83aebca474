"""What type each layer of a config is, and how far its windowed layers see."""

from ...errors import InputError
from .config_fields import Config
from .families import RECURRENT

UNSTATED = "unstated"
KIND_OF_TYPE = {
    **dict.fromkeys(("full_attention", "attention", "global"), "full"),
    **dict.fromkeys(("sliding_attention", "chunked_attention", "local"), "sliding"),
    **dict.fromkeys(
        ("indexed_attention", "deepseek_sparse_attention", "qwen_sparse_attention"), "sparse"
    ),
    **dict.fromkeys(("compressed_sparse_attention", "heavily_compressed_attention"), "compressed"),
    **dict.fromkeys(("linear_attention", "mamba"), "linear"),
    "conv": "convolution",
}


def layer_types(config: Config, depth: int) -> list[str]:
    """The listed types, or those that an older style of config implies."""
    for name in ("layer_types", "layers_block_type", "attention_layers"):
        if listed := config.texts(name):
            if len(listed) != depth:
                raise InputError(f"“{name}” lists {len(listed)} layers, but there are {depth}.")
            return listed

    layers = range(depth)
    softmax = "indexed_attention" if config.get("index_topk") else "full_attention"
    if linear := config.section("linear_attn_config").listed("kda_layers"):  # counted from 1
        return ["linear_attention" if layer + 1 in linear else softmax for layer in layers]
    if config.family.gated_queries:
        period = config.get("full_attention_interval") or 4
        return ["linear_attention" if (layer + 1) % period else softmax for layer in layers]
    if ratios := config.listed("compress_ratios"):
        by_ratio = {"0": "sliding_attention", "4": "compressed_sparse_attention"}
        ratios = (ratios + [0] * depth)[:depth]
        return [by_ratio.get(str(ratio), "heavily_compressed_attention") for ratio in ratios]
    if config.model_type in RECURRENT:
        return ["linear_attention"] * depth
    if not config.has_known_layout:
        return [UNSTATED] * depth
    return ["sliding_attention" if _is_windowed(config, layer) else softmax for layer in layers]


def window_of(config: Config, declared: str = "sliding_attention") -> int:
    """The longest text that a windowed layer sees whole, or 0 if the config sets no window."""
    if declared != "sliding_attention":
        return config.get("window_size" if declared == "local" else "attention_chunk_size")
    if config.family.is_encoder and (span := config.get("local_attention")):
        return span // 2 + 1  # half of it lies on each side
    switch, size = (config.fields.get(name) for name in ("use_sliding_window", "sliding_window"))
    return 0 if switch is False or size in (False, -1) else config.get("sliding_window")


def _is_windowed(config: Config, layer: int) -> bool:
    family = config.family
    if family.windows == "none" or not window_of(config):
        return False
    period = config.get("sliding_window_pattern") or family.period
    match family.windows or ("last is full" if period else "late"):
        case "last is full":
            return (layer + 1) % period > 0
        case "first is full":
            return layer % period > 0
        case "late":
            return layer >= config.get("max_window_layers")
        case "early even":
            return layer < config.get("max_window_layers") and layer % 2 == 0
    return True
