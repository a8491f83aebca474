"""What a config leaves unsaid, and only its architecture's code shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

Windows = Literal["none", "all", "late", "early even", "last is full", "first is full"]
"""Which layers use the window. Late and early are either side of `max_window_layers`, and the
last or the first is that of each period."""


@dataclass(frozen=True)
class Family:
    gated: bool | None = None
    """Whether its feed-forward half has a gate. With None, the activation's name tells."""
    inner_is_four_widths: bool = False
    gated_queries: bool = False
    gated_latent_output: bool = False
    is_encoder: bool = False
    windows: Windows | None = "none"
    """With None, the config's fields tell."""
    period: int = 0
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """For fields that a config may leave out, and that the other sizes do not imply."""


_GPT = Family(gated=False, inner_is_four_widths=True)
_PLAIN = Family(gated=False)
_BERT = Family(gated=False, is_encoder=True)
_LLAMA = Family(gated=True)
_WINDOWED = Family(gated=True, windows="all")
_QWEN_HYBRID = Family(gated=True, gated_queries=True)
_QWEN_WINDOW = {"use_sliding_window": False, "sliding_window": 4096, "max_window_layers": 28}
_GEMMA = {
    "head_dim": 256,
    "num_attention_heads": 8,
    "num_key_value_heads": 4,
    "sliding_window": 4096,
}

# Each is tested against the networks that transformers builds.
FAMILIES = {
    **dict.fromkeys(("openai-gpt", "gpt2", "gptj", "gpt_neo", "codegen", "bloom", "mpt"), _GPT),
    **dict.fromkeys(("gpt_bigcode", "falcon"), replace(_GPT, defaults={"multi_query": True})),
    **dict.fromkeys(("gpt_neox", "opt", "phi", "xglm", "biogpt", "persimmon"), _PLAIN),
    **dict.fromkeys(("apertus", "arcee", "nanochat"), _PLAIN),
    **dict.fromkeys(("bart", "mbart", "marian", "pegasus", "blenderbot", "whisper"), _PLAIN),
    **dict.fromkeys(("bert", "distilbert", "roberta", "electra"), _BERT),
    **dict.fromkeys(("xlm-roberta", "camembert", "mpnet", "ernie", "vit", "deit"), _BERT),
    **dict.fromkeys(("llama", "deepseek_v3", "deepseek_v32", "kimi_linear"), _LLAMA),
    **dict.fromkeys(("deepseek_v2", "minicpm3", "minimax_m2", "seed_oss", "ernie4_5"), _LLAMA),
    **dict.fromkeys(("olmo", "olmo2", "olmoe", "olmo_hybrid", "granite", "cohere"), _LLAMA),
    **dict.fromkeys(("glm", "glm4", "glm4_moe", "glm4_moe_lite", "glm_moe_dsa"), _LLAMA),
    **dict.fromkeys(("stablelm", "smollm3", "helium", "internlm3", "qwen3_vl_text"), _LLAMA),
    **dict.fromkeys(("phi3", "phimoe", "mixtral", "ministral3"), _WINDOWED),
    **dict.fromkeys(("cohere2", "olmo3"), replace(_LLAMA, windows="last is full", period=4)),
    **dict.fromkeys(("qwen3_next", "qwen3_5_text", "qwen3_5_moe_text"), _QWEN_HYBRID),
    **dict.fromkeys(("t5", "mt5"), Family()),
    "starcoder2": replace(_PLAIN, windows="all"),
    "glm5_next_text": _LLAMA,
    "hy_v4": replace(_LLAMA, gated_latent_output=True),
    "mistral": replace(_WINDOWED, defaults={"sliding_window": 4096}),
    "qwen2": replace(_LLAMA, windows="late", defaults=_QWEN_WINDOW),
    "qwen3": replace(_LLAMA, windows="late", defaults=_QWEN_WINDOW | {"head_dim": 128}),
    "qwen2_moe": replace(_LLAMA, windows="early even", defaults=_QWEN_WINDOW),
    "qwen3_moe": replace(_WINDOWED, defaults=_QWEN_WINDOW),
    "gemma": replace(_LLAMA, defaults={"head_dim": 256}),
    "gemma2": replace(_LLAMA, windows="last is full", period=2, defaults=_GEMMA),
    "gemma3_text": replace(
        _LLAMA, windows="last is full", period=6, defaults=_GEMMA | {"vocab_size": 262_208}
    ),
    "gpt_oss": replace(
        _LLAMA, windows="last is full", period=2, defaults={"sliding_window": 128, "head_dim": 64}
    ),
    "modernbert": replace(
        _BERT, gated=True, windows="first is full", period=3, defaults={"local_attention": 128}
    ),
}
USUAL_LAYOUT = Family(windows=None)
BASE_2017 = "transformer-2017"
UNNAMED = "unnamed"
RECURRENT = ("mamba", "mamba2", "falcon_mamba", "rwkv")
