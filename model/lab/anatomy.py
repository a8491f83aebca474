"""A model's anatomy from its config alone: layer types, parameters, path lengths and work."""

import json
import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from ..errors import InputError
from . import parameters
from .model_files import read_config
from .parameters import Config, UnsaidError
from .results import Anatomy, LayerAnatomy, PathRow

Count = TypeVar("Count")

BASE_2017 = "transformer-2017"
BASE_2017_TITLE = "The 2017 base model"
BULKY_ENTRIES, BULKY_CHARACTERS = 8, 1000
CONFIG_CHARACTER_LIMIT = 200_000
LAYER_LIMIT = 1_000
LENGTH_LIMIT = 10_000_000
SHIPPED: dict[str, dict[str, Any]] = json.loads(
    Path(__file__).with_name("configs.json").read_bytes()
)

LAYER_KINDS = {
    "full": "Full attention: each token is compared with all that it may see.",
    "sliding": "Windowed attention: each token is compared with its near neighbours only.",
    "sparse": "Sparse attention: an indexer, which still scores all pairs, picks a few to mix.",
    "compressed": "Compressed attention: distant tokens are pooled before they are compared.",
    "linear": "Linear attention: a state of fixed size is carried from token to token.",
    "convolution": "Convolution: a fixed mix of the last few tokens.",
    "unknown": "A layer type that Wordlens does not know.",
}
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
# The counts for these are tested against the weights that transformers builds.
CHECKED_TYPES = {
    *("gpt2", "gptj", "gpt_neo", "gpt_neox", "gpt_bigcode", "gpt_oss", "opt", "bloom", "phi"),
    *("phi3", "llama", "mistral", "mixtral", "gemma2", "gemma3_text", "qwen2", "qwen2_moe"),
    *("qwen3", "qwen3_moe", "qwen3_next", "qwen3_5_text", "qwen3_5_moe_text", "deepseek_v3"),
    *("deepseek_v32", "kimi_linear", "glm5_next_text", "hy_v4", "bert", "distilbert"),
}


def config_of(name: str) -> dict[str, Any]:
    """The config of `BASE_2017` or of a listed model. The built-in ones need no download."""
    return dict(SHIPPED[name]) if name in SHIPPED else read_config(name)


def parse_config(text: str) -> dict[str, Any]:
    """A pasted config.json."""
    if len(text) > CONFIG_CHARACTER_LIMIT:
        raise InputError(
            f"The config has {len(text):,} characters; the limit is {CONFIG_CHARACTER_LIMIT:,}."
        )
    if not text.strip():
        raise InputError("The config is empty. Paste the whole of a model's config.json.")
    try:
        config = json.loads(text.removeprefix("\ufeff"))
        json.dumps(config, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise InputError("The config holds half of a character, which cannot be shown.") from None
    except json.JSONDecodeError as error:
        raise InputError(
            f"The config is not valid JSON at line {error.lineno}, column {error.colno}: "
            f"{error.msg}."
        ) from None
    except (ValueError, RecursionError):
        raise InputError("The config is nested too deeply, or has too long a number.") from None
    if not isinstance(config, dict):
        raise InputError("The config must be a JSON object, in curly brackets.")
    return config


def without_bulk(text: str) -> str:
    """A pasted config without the long entries that change nothing, like a classifier's labels."""
    kept = config = parse_config(text)
    anatomy, sizes = describe_config(config), {key: len(str(config[key])) for key in config}
    for key in sorted(sizes, key=sizes.__getitem__)[-BULKY_ENTRIES:]:
        rest = {name: value for name, value in kept.items() if name != key}
        with suppress(InputError):
            if sizes[key] > BULKY_CHARACTERS and describe_config(rest) == anatomy:
                kept = rest
    return text if kept is config else json.dumps(kept, indent=2, ensure_ascii=False)


def describe_config(fields: Mapping[str, Any]) -> Anatomy:
    """Each layer's type, and its attention and feed-forward parameters."""
    config, notes = Config(fields), []
    for name in ("text_config", "language_config", "llm_config"):
        if config.section(name).fields:
            config = config.section(name)
            notes.append("Only the language model inside this config is counted.")
            break
    try:
        width, depth = config["hidden_size"], config["num_hidden_layers"]
    except UnsaidError as error:
        raise InputError(f"The config has no “{error}”, so it describes no transformer.") from None
    if depth > LAYER_LIMIT:
        raise InputError(f"The config has {depth:,} layers; the limit is {LAYER_LIMIT:,}.")

    def counted(half: str, count: Callable[..., Count], *arguments: Any) -> Count | None:
        try:
            return count(config, *arguments)
        except UnsaidError as error:
            notes.append(f"Some {half} parameters are not counted: the config has no “{error}”.")
            return None

    layers = []
    for layer, declared in enumerate(_layer_types(config, depth)):
        kind = KIND_OF_TYPE.get(declared, "unknown")
        attention = counted("attention", _attention, kind, layer)
        stored, active = counted("feed-forward", parameters.feed_forward, layer) or (None, None)
        layers.append(LayerAnatomy(layer, kind, declared, attention, stored, active))
        if kind == "unknown":
            notes.append(f"Wordlens does not know the layer type “{declared}”.")
        elif kind in ("compressed", "convolution"):
            notes.append(f"Wordlens cannot count the parameters of {kind} layers.")

    if config.model_type == BASE_2017:
        notes.append("This is the encoder. A decoder block has a second attention step.")
    elif config.model_type not in CHECKED_TYPES:
        notes.append(
            f"Wordlens has not been checked on the architecture “{config.model_type}”: "
            "the layer types and counts assume the usual layout."
        )
    return Anatomy(
        model_type=config.model_type,
        width=width,
        context=config.get("max_position_embeddings") or None,
        layers=layers,
        attention=_total(layer.attention for layer in layers),
        feed_forward=_total(layer.feed_forward for layer in layers),
        feed_forward_active=_total(layer.feed_forward_active for layer in layers),
        embedding=config.get("vocab_size") * width or None,
        unknown_layer_types=sorted({x.declared for x in layers if x.kind == "unknown"}),
        notes=list(dict.fromkeys(notes)),
    )


def path_table(length: int, width: int = 512, kernel: int = 3, window: int = 128) -> list[PathRow]:
    """For a text of n tokens and width d: how far apart its ends are in each kind of layer."""
    if not 2 <= length <= LENGTH_LIMIT:
        raise InputError(f"The length must be from 2 to {LENGTH_LIMIT:,} tokens.")
    if width < 1 or window < 1 or kernel < 2:
        raise InputError("The width and the window must be at least 1, and the kernel at least 2.")
    n, d, k, r = length, width, kernel, min(window, length)
    # Not math.log, whose rounding is off by one at exact powers.
    dilations = next(steps for steps in range(1, n) if k**steps >= n)
    return [
        PathRow("Self-attention", "1", 1, "n²·d", n * n * d, 1),
        PathRow("Recurrence", "n", n, "n·d²", n * d * d, n),
        PathRow("Dilated convolution", "logₖ n", dilations, "k·n·d²", k * n * d * d, 1),
        PathRow("Windowed attention", "n/r", math.ceil(n / r), "r·n·d", r * n * d, 1),
    ]


def _attention(config: Config, kind: str, layer: int) -> int | None:
    if kind in ("full", "sliding"):
        return parameters.softmax_attention(config)
    if kind == "sparse":
        return parameters.sparse_attention(config, layer)
    return parameters.linear_attention(config) if kind == "linear" else None


def _layer_types(config: Config, depth: int) -> list[str]:
    """The listed types, or those that an older style of config implies."""
    for name in ("layer_types", "layers_block_type", "attention_layers"):
        if listed := config.listed(name):
            if len(listed) != depth:
                raise InputError(f"“{name}” lists {len(listed)} layers, but there are {depth}.")
            return [str(declared)[:60] for declared in listed]

    def every(period: int, others: str) -> list[str]:
        return [others if (layer + 1) % period else "full_attention" for layer in range(depth)]

    softmax = "indexed_attention" if config.get("index_topk") else "full_attention"
    if linear := config.section("linear_attn_config").listed("kda_layers"):  # counted from 1
        return ["linear_attention" if layer + 1 in linear else softmax for layer in range(depth)]
    if config.model_type.startswith(("qwen3_5", "qwen3_next")):
        return every(config.get("full_attention_interval") or 4, "linear_attention")
    if ratios := config.listed("compress_ratios"):
        by_ratio = {"0": "sliding_attention", "4": "compressed_sparse_attention"}
        ratios = (ratios + [0] * depth)[:depth]
        return [by_ratio.get(str(ratio), "heavily_compressed_attention") for ratio in ratios]
    if "mamba" in config.model_type or config.model_type == "rwkv":
        return ["linear_attention"] * depth
    if config.fields.get("use_sliding_window") is not False and config.get("sliding_window"):
        default_period = {"gemma2": 2, "gemma3_text": 6, "gpt_oss": 2}.get(config.model_type)
        if period := config.get("sliding_window_pattern") or default_period:
            return every(period, "sliding_attention")
        full = config.get("max_window_layers")
        return [softmax if layer < full else "sliding_attention" for layer in range(depth)]
    return [softmax] * depth


def _total(counts: Iterable[int | None]) -> int | None:
    listed = list(counts)
    return None if None in listed else sum(count or 0 for count in listed)
