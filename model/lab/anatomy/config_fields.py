"""Reading a config's fields. It may have been pasted, so none is trusted."""

from collections.abc import Mapping
from typing import Any

from ...errors import InputError
from .families import BASE_2017, FAMILIES, UNNAMED, USUAL_LAYOUT

LARGEST_SIZE = 10**9
LAYER_LIMIT = 1_000
LONGEST_NAME = 60
# One size goes by many names. The first that a config has counts.
NAMES = {
    "hidden_size": ("n_embed", "hidden_size", "n_embd", "d_model", "dim", "emb_dim"),
    "num_hidden_layers": (
        *("num_hidden_layers", "n_layer", "n_layers", "num_layers"),
        *("encoder_layers", "num_encoder_layers"),
    ),
    "num_attention_heads": (
        *("num_attention_heads", "n_head", "n_heads", "num_heads", "attention_heads"),
        *("encoder_attention_heads", "num_encoder_attention_heads"),
    ),
    "num_key_value_heads": ("num_key_value_heads", "num_kv_heads", "n_kv_heads", "n_head_kv"),
    "head_dim": ("head_dim", "d_kv", "d_head", "dim_head"),
    "intermediate_size": (
        *("intermediate_size", "n_inner", "ffn_dim", "ffn_hidden_size", "hidden_dim"),
        *("d_ff", "dff", "dim_ff", "d_inner", "encoder_ffn_dim"),
    ),
    "embedding_size": ("embedding_size", "word_embed_proj_dim", "input_embedding_size"),
    "max_position_embeddings": (
        *("max_position_embeddings", "n_positions", "max_seq_len", "model_max_length"),
        *("max_sequence_length", "context_length", "seq_length", "n_ctx"),
    ),
    "sliding_window_pattern": (
        *("sliding_window_pattern", "_sliding_window_pattern", "global_attn_every_n_layers"),
    ),
    "num_experts": ("num_experts", "num_local_experts", "n_routed_experts", "moe_num_experts"),
    "num_experts_per_tok": ("num_experts_per_tok", "num_experts_per_token", "moe_k"),
    "n_shared_experts": ("n_shared_experts", "num_shared_experts", "moe_num_shared_experts"),
    "first_k_dense_replace": ("first_k_dense_replace", "num_dense_layers", "moe_layer_start_index"),
}


class UnsaidError(Exception):
    """The config lacks a size that a count needs."""


class Config:
    """Each field is read once a layer, so nothing that is read here can be long."""

    def __init__(self, fields: Mapping[str, Any], model_type: str = UNNAMED) -> None:
        """`model_type` counts only if the fields name none."""
        self.fields = fields
        self.model_type = self.text("model_type") or model_type
        self.family = FAMILIES.get(self.model_type, USUAL_LAYOUT)
        if self.family.defaults:
            self.fields = {**self.family.defaults, **fields}
        self._sections: dict[str, Config] = {}

    @property
    def has_known_layout(self) -> bool:
        """Whether the parts of its layers are known. Sizes alone do not tell which there are.

        Mamba's config has an `intermediate_size`, for instance, but Mamba has no feed-forward half.
        """
        if self.model_type == UNNAMED:
            return self.get("num_attention_heads") > 0
        return self.model_type in FAMILIES or self.model_type == BASE_2017

    def get(self, name: str, layer: int | None = None) -> int:
        """A size, or 0 if the config has none. Given a layer, it may be listed for each."""
        for key in NAMES.get(name, (name,)):
            value = self.fields.get(key)
            if layer is not None and isinstance(value, list):
                value = self.of_layer(key, layer)
            if value is not None:
                if type(value) is not int or not 0 <= value <= LARGEST_SIZE:
                    raise InputError(f"“{key}” must be a whole number from 0 to {LARGEST_SIZE:,}.")
                return value
        return 0

    def __getitem__(self, name: str) -> int:
        if size := self.get(name):
            return size
        raise UnsaidError(name)

    def text(self, name: str) -> str:
        if not isinstance(value := self.fields.get(name) or "", str):
            raise InputError(f"“{name}” must be text, in quotes.")
        return value[:LONGEST_NAME]

    def texts(self, name: str) -> list[str]:
        if not all(isinstance(entry, str) for entry in self.listed(name)):
            raise InputError(f"“{name}” must list names, in quotes.")
        return [entry[:LONGEST_NAME] for entry in self.listed(name)]

    def listed(self, name: str) -> list[Any]:
        value = self.fields.get(name) or []
        if not isinstance(value, list):
            raise InputError(f"“{name}” must be a list.")
        if len(value) > LAYER_LIMIT:
            raise InputError(f"“{name}” has {len(value):,} entries; the limit is {LAYER_LIMIT:,}.")
        return value

    def of_layer(self, name: str, layer: int) -> Any:
        values = self.listed(name)
        return values[layer] if layer < len(values) else None

    def section(self, name: str) -> "Config":
        if name not in self._sections:
            value = self.fields.get(name)
            self._sections[name] = Config(value if isinstance(value, dict) else {})
        return self._sections[name]
