"""Which models the lab offers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError, blaming
from .model_files import local_folder


@dataclass(frozen=True)
class ListedModel:
    name: str  # a Hugging Face name or a folder
    title: str
    megabytes: int | None = None  # to download, where that is known without asking the hub
    rotary: bool = False


BUILT_IN_MODELS = (
    ListedModel("openai-community/gpt2", "GPT-2", 551),
    ListedModel("distilbert/distilgpt2", "DistilGPT-2", 356),
    ListedModel("HuggingFaceTB/SmolLM2-135M-Instruct", "SmolLM2 135M Instruct", 272, rotary=True),
    ListedModel("HuggingFaceTB/SmolLM2-360M-Instruct", "SmolLM2 360M Instruct", 727, rotary=True),
)
DEFAULT_MODEL = BUILT_IN_MODELS[0].name


def listed_models(added: Iterable[str] = ()) -> list[ListedModel]:
    """The built-in models, then the names or folders that the operator added."""
    models = {model.name: model for model in BUILT_IN_MODELS}
    for name in added:
        local_folder(name)  # refuses what is neither a folder nor a well-formed name
        models.setdefault(name, ListedModel(name, Path(name).resolve().name))
    return list(models.values())


@blaming("model")
def find_model(name: str, models: Sequence[ListedModel] = BUILT_IN_MODELS) -> ListedModel:
    """The listed model of that name. Pass every name that a visitor sends through this."""
    for model in models:
        if model.name == name:
            return model
    names = ", ".join(model.name for model in models)
    raise InputError(f"“{name[:100]}” is not one of this lab's models, which are {names}.")
