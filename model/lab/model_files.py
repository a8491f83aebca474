"""Which models the lab offers, where their files are, and how they are downloaded."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError
from tqdm import tqdm

from ..errors import InputError, UnavailableError, blaming

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
SHARD_INDEX = "model.safetensors.index.json"
VOCABULARIES = ("tokenizer.json", "tokenizer.model", "vocab.json", "vocab.txt")
TOKENIZER_EXTRAS = (
    "merges.txt",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
)
HUB_TIMEOUT_SECONDS = 15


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


def local_folder(name: str) -> Path | None:
    """The folder that holds the model's config, if there is one. Never uses the network."""
    if name and Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    try:
        cached = hub.try_to_load_from_cache(name, CONFIG)
    except HFValidationError:
        raise InputError(f"“{name}” is neither a folder nor a Hugging Face name.") from None
    return Path(cached).parent if isinstance(cached, str) else None


@blaming("model")
def complete_folder(name: str) -> Path:
    """The folder with all that loading needs, or an error that says what is missing."""
    folder = local_folder(name)
    if folder is None:
        raise UnavailableError(f"{name} is not downloaded: run “wordlens fetch {name}”.")
    if missing := _missing_part(folder):
        raise UnavailableError(f"The files of {name} are incomplete: they lack {missing}.")
    return folder


def is_downloaded(name: str) -> bool:
    """Whether the model can be loaded without a network. Only looks at a few file names."""
    folder = local_folder(name)
    return folder is not None and _missing_part(folder) is None


@blaming("model")
def read_config(name: str) -> dict[str, Any]:
    """The model's config.json, from the disk."""
    return _read_json((local_folder(name) or complete_folder(name)) / CONFIG)


def download_size(name: str) -> int:
    """The bytes that `download` would fetch into an empty cache, as the hub reports them."""
    if Path(name).expanduser().is_dir():
        return 0
    with _hub_errors(name):
        return sum(_needed_files(name).values())


@blaming("model")
def download(name: str, progress: Callable[[int, int], None] | None = None) -> Path:
    """Fetch what is missing of the model, calling `progress(done_bytes, total_bytes)`."""
    if is_downloaded(name) or Path(name).expanduser().is_dir():
        return complete_folder(name)
    with _hub_errors(name):
        sizes = _needed_files(name)
        total, finished, reported = sum(sizes.values()), 0, 0

        def report(done: int) -> None:
            nonlocal reported
            # The hub may run two bars for one file, and rewinds one when it retries.
            reported = min(max(reported, done), total)
            if progress:
                progress(reported, total)

        class Bar(tqdm):  # type: ignore[misc]
            """The hub tells its bytes only to a progress bar, so this one passes them on."""

            def __init__(self, **options: Any) -> None:
                super().__init__(**options | {"disable": True})

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                report(finished + int(self.n))

        report(0)
        for filename, size in sizes.items():
            hub.hf_hub_download(name, filename, tqdm_class=Bar)
            finished += size
            report(finished)
    return complete_folder(name)


def _needed_files(name: str) -> dict[str, int]:
    """File name to size. The config comes last, so a download cut short never looks whole."""
    info = hub.model_info(name, files_metadata=True, timeout=HUB_TIMEOUT_SECONDS)
    offered = {file.rfilename: file.size for file in info.siblings or []}
    if WEIGHTS in offered:
        weights = [WEIGHTS]
    elif SHARD_INDEX in offered:
        weights = [SHARD_INDEX, *_shards(Path(hub.hf_hub_download(name, SHARD_INDEX)))]
    else:
        raise UnavailableError(f"{name} has no safetensors weights, the only kind Wordlens loads.")
    wanted = [*weights, *VOCABULARIES, *TOKENIZER_EXTRAS, CONFIG]
    return {file: offered[file] or _ask_size(name, file) for file in wanted if file in offered}


def _ask_size(name: str, filename: str) -> int:
    """Some mirrors list files without their sizes."""
    url = hub.hf_hub_url(name, filename)
    return hub.get_hf_file_metadata(url, timeout=HUB_TIMEOUT_SECONDS).size or 0


@contextmanager
def _hub_errors(name: str) -> Iterator[None]:
    try:
        yield
    except UnavailableError:
        raise
    except RepositoryNotFoundError as error:
        raise UnavailableError(f"Hugging Face has no public model named {name}.") from error
    except Exception as error:  # the hub's, its HTTP client's and the disk's share no base class
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise UnavailableError(f"{name} could not be had from Hugging Face: {cause}.") from error


def _missing_part(folder: Path) -> str | None:
    if not (folder / CONFIG).is_file():
        return CONFIG
    if not any((folder / file).is_file() for file in VOCABULARIES):
        return "a tokenizer"
    if (folder / WEIGHTS).is_file():
        return None
    try:
        shards = _shards(folder / SHARD_INDEX)
    except UnavailableError:
        return "safetensors weights"
    return next((shard for shard in shards if not (folder / shard).is_file()), None)


def _shards(index: Path) -> list[str]:
    shards = sorted(set(_read_json(index).get("weight_map", {}).values()))
    if not shards or not all(shard.endswith(".safetensors") for shard in shards):
        raise UnavailableError(f"{index.name} does not list safetensors files.")
    return shards


def _read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UnavailableError(f"The model's {path.name} is missing or is not JSON.") from error
    if not isinstance(content, dict):
        raise UnavailableError(f"The model's {path.name} is not a JSON object.")
    return content
