"""Pairs of models that differ only by instruction tuning."""

from typing import Literal, NamedTuple

from ...questions import Parameter

Size = Literal["135M", "360M"]


class Twins(NamedTuple):
    base: str
    """It has only learned to predict the next token."""
    chat: str
    """The same model after further training on conversations."""


TWINS: dict[Size, Twins] = {
    "135M": Twins("HuggingFaceTB/SmolLM2-135M", "HuggingFaceTB/SmolLM2-135M-Instruct"),
    "360M": Twins("HuggingFaceTB/SmolLM2-360M", "HuggingFaceTB/SmolLM2-360M-Instruct"),
}
SIZE: Parameter[Size] = Parameter("size", Size, "135M", "Which pair of SmolLM2 models answers.")
