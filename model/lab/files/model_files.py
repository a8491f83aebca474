"""Where a model's files are, and whether they are all there."""

import json
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import HFValidationError

from ...errors import InputError, UnavailableError, blaming

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
SHARD_INDEX = "model.safetensors.index.json"
VOCABULARIES = ("tokenizer.json", "tokenizer.model", "vocab.json", "vocab.txt")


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


def _missing_part(folder: Path) -> str | None:
    if not (folder / CONFIG).is_file():
        return CONFIG
    if not any((folder / file).is_file() for file in VOCABULARIES):
        return "a tokenizer"
    if (folder / WEIGHTS).is_file():
        return None
    try:
        shards = shards_of(folder / SHARD_INDEX)
    except UnavailableError:
        return "safetensors weights"
    return next((shard for shard in shards if not (folder / shard).is_file()), None)


def shards_of(index: Path) -> list[str]:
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
