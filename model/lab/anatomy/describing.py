"""A model's anatomy from its config alone: layer types, parameters, path lengths and work."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from ...errors import InputError
from ..files.model_files import read_config
from . import parameters
from .config_fields import LAYER_LIMIT, Config, UnsaidError
from .families import BASE_2017, UNNAMED
from .layer_types import KIND_OF_TYPE, UNSTATED, layer_types, window_of
from .results import Anatomy, LayerAnatomy, PathRow

Count = TypeVar("Count")

BASE_2017_TITLE = "The first transformer, from 2017"
BULKY_ENTRIES, BULKY_CHARACTERS = 8, 1000
CONFIG_CHARACTER_LIMIT = 200_000
LENGTH_LIMIT = 10_000_000
NESTING_LIMIT = 20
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
        (text + json.dumps(config, ensure_ascii=False)).encode()  # as pasted, and as it is read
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
    if _is_deeper(config, NESTING_LIMIT):
        raise InputError(f"The config is nested too deeply; the limit is {NESTING_LIMIT} levels.")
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
    if kept is config:
        return text
    return min(json.dumps(kept, indent=2, ensure_ascii=False), text, key=len)


def describe_config(fields: Mapping[str, Any]) -> Anatomy:
    """Each layer's type, and its attention and feed-forward parameters."""
    config, notes = Config(fields), []
    for name in ("text_config", "language_config", "llm_config"):
        if inner := config.section(name).fields:
            config = Config(inner, config.model_type)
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
            return count(config, *arguments) if config.has_known_layout else None
        except UnsaidError as error:
            notes.append(f"Some {half} parameters are not counted: the config has no “{error}”.")
            return None

    layers, context = [], config.get("max_position_embeddings")
    for layer, declared in enumerate(layer_types(config, depth)):
        kind = KIND_OF_TYPE.get(declared, "unknown")
        if kind == "sliding" and 0 < context <= (window := window_of(config, declared)):
            kind = "full"
            notes.append(
                f"The window of {window:,} tokens covers the whole context of {context:,}, "
                "so it hides nothing and counts as full attention."
            )
        attention = counted("attention", _attention, kind, layer)
        # A layer whose first half is of another kind need not have a feed-forward half at all.
        feed_forward = attention and counted("feed-forward", parameters.feed_forward, layer)
        stored, active = feed_forward or (None, None)
        layers.append(LayerAnatomy(layer, kind, declared, attention, stored, active))
        if kind == "unknown" and declared != UNSTATED:
            notes.append(f"Wordlens does not know the layer type “{declared}”.")
        elif kind in ("compressed", "convolution"):
            notes.append(f"Wordlens cannot count the parameters of {kind} layers.")

    notes += _notes_on_layout(config)
    unknown = {layer.declared for layer in layers if layer.kind == "unknown"} - {UNSTATED}
    return Anatomy(
        model_type=config.model_type,
        width=width,
        context=context or None,
        layers=layers,
        attention=_total(layer.attention for layer in layers),
        feed_forward=_total(layer.feed_forward for layer in layers),
        feed_forward_active=_total(layer.feed_forward_active for layer in layers),
        embedding=parameters.embedding(config) if config.has_known_layout else None,
        unknown_layer_types=sorted(unknown),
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


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inside = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(entry, levels - 1) for entry in inside)


def _attention(config: Config, kind: str, layer: int) -> int | None:
    if kind in ("full", "sliding"):
        return parameters.softmax_attention(config)
    if kind == "sparse":
        return parameters.sparse_attention(config, layer)
    return parameters.linear_attention(config) if kind == "linear" else None


def _notes_on_layout(config: Config) -> Iterator[str]:
    fields = config.fields
    is_encoder = config.family.is_encoder or "ForMaskedLM" in str(config.texts("architectures"))
    if config.model_type == BASE_2017 or fields.get("is_encoder_decoder"):
        yield "This is the encoder. A decoder block has a second attention step."
    elif is_encoder and not fields.get("is_decoder"):
        yield "This is an encoder: each token sees those after it as well as those before."
    if config.model_type == UNNAMED:
        yield (
            "The config names no architecture, so it is read as an ordinary transformer."
            if config.has_known_layout
            else "The config names no architecture and no attention heads, so nothing is counted."
        )
    elif not config.has_known_layout:
        yield (
            f"Wordlens has not been checked on the architecture “{config.model_type}”. A config "
            "gives sizes but does not say which parts a layer has, so nothing is counted."
        )


def _total(counts: Iterable[int | None]) -> int | None:
    listed = list(counts)
    return None if None in listed else sum(count or 0 for count in listed)
