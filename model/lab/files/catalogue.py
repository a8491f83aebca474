"""Which models the lab offers, and what each of them can do."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ...errors import InputError, UnavailableError, blaming
from .model_files import is_sentence_model, local_folder, read_config

Ability = Literal["next word", "blank", "position table", "plain blocks", "sentences"]

LACKS: dict[Ability, str] = {
    "next word": "fills in blanks and does not guess the next word, which this needs. Try GPT-2.",
    "blank": "guesses the next word and cannot fill in a blank. Try BERT.",
    "position table": "has no position table to switch off: it marks order inside its layers. "
    "Try GPT-2.",
    "plain blocks": "is built differently from GPT-2 and Llama, so Wordlens cannot draw it. "
    "Try GPT-2.",
    "sentences": "does not give one vector for a whole sentence, which this needs. Try MiniLM.",
}
ONLY_SENTENCES = "only gives one vector for a whole sentence, so it cannot do this. Try GPT-2."
_DRAWN_FAMILIES = ("gpt2", "llama", "mistral", "qwen2")

_LIKE_GPT2: tuple[Ability, ...] = ("next word", "position table", "plain blocks")
_LIKE_LLAMA: tuple[Ability, ...] = ("next word", "plain blocks")
_ENCODER: tuple[Ability, ...] = ("blank",)
_SENTENCE_ENCODER: tuple[Ability, ...] = ("sentences",)


@dataclass(frozen=True)
class ListedModel:
    name: str  # a Hugging Face name or a folder
    title: str
    megabytes: int | None = None  # to download, where that is known without asking the hub
    known_abilities: tuple[Ability, ...] | None = None

    def can(self, ability: Ability | None) -> bool:
        """None asks only for a language model. One that is not downloaded may try anything."""
        try:
            abilities = self.known_abilities or _abilities_of(self.name)
        except UnavailableError:
            return True
        return ability in abilities if ability else abilities != _SENTENCE_ENCODER

    @blaming("model")
    def require(self, ability: Ability | None) -> None:
        if not self.has_files or self.can(ability):
            return
        if ability is None or not self.can(None):
            raise InputError(f"{self.title} {ONLY_SENTENCES}")
        lacking = "next word" if self.is_encoder and ability != "sentences" else ability
        raise InputError(f"{self.title} {LACKS[lacking]}")

    @property
    def has_files(self) -> bool:
        """One that an experiment trains for itself has none, and so needs no download."""
        return self.name != NO_MODEL

    @property
    def to_download(self) -> str:
        return f"{self.megabytes} MB to download" if self.megabytes else "to be downloaded"

    @property
    def is_encoder(self) -> bool:
        return not self.can("next word")


BUILT_IN_MODELS = (
    ListedModel("openai-community/gpt2", "GPT-2", 551, _LIKE_GPT2),
    ListedModel("distilbert/distilgpt2", "DistilGPT-2", 356, _LIKE_GPT2),
    ListedModel("HuggingFaceTB/SmolLM2-135M-Instruct", "SmolLM2 135M Instruct", 272, _LIKE_LLAMA),
    ListedModel("HuggingFaceTB/SmolLM2-360M-Instruct", "SmolLM2 360M Instruct", 727, _LIKE_LLAMA),
    ListedModel("HuggingFaceTB/SmolLM2-135M", "SmolLM2 135M", 272, _LIKE_LLAMA),
    ListedModel("HuggingFaceTB/SmolLM2-360M", "SmolLM2 360M", 727, _LIKE_LLAMA),
    ListedModel("google-bert/bert-base-uncased", "BERT", 441, _ENCODER),
    ListedModel("distilbert/distilbert-base-uncased", "DistilBERT", 269, _ENCODER),
)
DEFAULT_SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SENTENCE_MODELS = (
    ListedModel(DEFAULT_SENTENCE_MODEL, "MiniLM", 92, _SENTENCE_ENCODER),
    ListedModel(MULTILINGUAL_MODEL, "Multilingual MiniLM", 480, _SENTENCE_ENCODER),
)
NO_MODEL = ""
"""In place of a name, for an experiment that trains its own models."""
DEFAULT_MODEL = BUILT_IN_MODELS[0].name
DEFAULT_ENCODER = next(model.name for model in BUILT_IN_MODELS if model.is_encoder)


def is_encoder(config: Mapping[str, Any]) -> bool:
    return "ForMaskedLM" in str(config.get("architectures"))


def has_plain_blocks(config: Mapping[str, Any]) -> bool:
    """Whether it computes just what the Transformer page's formulas say."""
    scales_oddly = config.get("scale_attn_by_inverse_layer_idx") or not config.get(
        "scale_attn_weights", True
    )
    return config.get("model_type") in _DRAWN_FAMILIES and not scales_oddly


def _abilities_of(name: str) -> tuple[Ability, ...]:
    config = read_config(name)
    if is_sentence_model(name):
        return _SENTENCE_ENCODER
    if is_encoder(config):
        return _ENCODER
    counts_positions = config.keys() & {"n_positions", "max_position_embeddings"}
    marks_inside = any(name.startswith(("rope", "rotary", "alibi")) for name in config)
    has: dict[Ability, object] = {
        "next word": True,
        "position table": counts_positions and not marks_inside,
        "plain blocks": has_plain_blocks(config),
    }
    return tuple(ability for ability in has if has[ability])


def listed_models(added: Iterable[str] = ()) -> list[ListedModel]:
    """The built-in models, then the names or folders that the operator added."""
    models = {model.name: model for model in (*BUILT_IN_MODELS, *SENTENCE_MODELS)}
    for name in added:
        local_folder(name)  # refuses what is neither a folder nor a well-formed name
        models.setdefault(name, added_model(name))
    return list(models.values())


def added_model(name: str) -> ListedModel:
    return ListedModel(name, Path(name).resolve().name)


@blaming("model")
def find_model(name: str, models: Sequence[ListedModel] = BUILT_IN_MODELS) -> ListedModel:
    """The listed model of that name. Pass every name that a visitor sends through this."""
    for model in models:
        if model.name == name:
            return model
    names = ", ".join(model.name for model in models)
    raise InputError(f"“{name[:100]}” is not one of this lab's models, which are {names}.")
