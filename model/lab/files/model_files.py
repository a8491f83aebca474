"""Where a model's files are, and whether they are all there and whole."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import HFValidationError

from ...errors import InputError, UnavailableError, blaming
from .integrity import is_damaged

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
SHARD_INDEX = "model.safetensors.index.json"
GENERATION_CONFIG = "generation_config.json"  # lists the tokens that end a text
TOKENIZER = "tokenizer.json"
VOCABULARIES = (TOKENIZER, "tokenizer.model", "vocab.json", "vocab.txt")
MERGES = "merges.txt"
TOKENIZER_SETTINGS = ("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
MODULES = "modules.json"  # lists a sentence encoder's stages, such as its pooling
SENTENCE_SETTINGS = (MODULES, "sentence_bert_config.json", "config_sentence_transformers.json")
BESIDE_THE_WEIGHTS = (*VOCABULARIES, MERGES, *TOKENIZER_SETTINGS, GENERATION_CONFIG, CONFIG)
_OF_A_STAGE = re.compile(r"\d+_\w+/(config\.json|model\.safetensors)")


def sentence_files(files: Iterable[str]) -> list[str]:
    """Those of a model's files that only a sentence encoder has. Its list of stages comes last."""
    found = (file for file in files if file in SENTENCE_SETTINGS or _OF_A_STAGE.fullmatch(file))
    return sorted(found, key=lambda file: file == MODULES)


def is_sentence_model(name: str) -> bool:
    folder = local_folder(name)
    return folder is not None and (folder / MODULES).is_file()


def is_own_folder(name: str) -> bool:
    """Whether the model is a folder of the operator's, which no download may change."""
    return bool(name) and Path(name).expanduser().is_dir()


def local_folder(name: str) -> Path | None:
    """The folder that holds the model's config, if there is one. Never uses the network."""
    if is_own_folder(name):
        return Path(name).expanduser()
    try:
        cached = hub.try_to_load_from_cache(name, CONFIG)
    except HFValidationError:
        raise InputError(f"“{name}” is neither a folder nor a Hugging Face name.") from None
    return Path(cached).parent if isinstance(cached, str) else None


@blaming("model")
def complete_folder(name: str) -> Path:
    """The folder with all that loading needs, or an error that says what is missing or damaged."""
    folder = local_folder(name)
    if folder is None:
        raise UnavailableError(f"{name} is not downloaded: run “wordlens fetch {name}”.")
    if damaged := damaged_file(name):
        remedy = (
            "Copy the model into its folder again."
            if is_own_folder(name)
            else f"Run “wordlens fetch {name}” to download it again."
        )
        raise UnavailableError(
            f"{name} cannot be used: its file {damaged} is damaged or cut short. {remedy}"
        )
    if missing := _missing_part(folder):
        raise UnavailableError(f"The files of {name} are incomplete: they lack {missing}.")
    return folder


def is_downloaded(name: str) -> bool:
    """Whether the model can be loaded without a network."""
    folder = local_folder(name)
    return folder is not None and not _missing_part(folder) and not _damaged_in(folder)


def damaged_file(name: str) -> str | None:
    """The name of a file that loading would read and that is not whole, if there is one."""
    folder = local_folder(name)
    return _damaged_in(folder) if folder else None


@blaming("model")
def read_config(name: str) -> dict[str, Any]:
    """The model's config.json, from the disk."""
    folder = local_folder(name)
    if folder is None or is_damaged(folder / CONFIG):
        folder = complete_folder(name)  # which says what is wrong
    return _read_json(folder / CONFIG)


def _damaged_in(folder: Path) -> str | None:
    vocabulary = [TOKENIZER] if (folder / TOKENIZER).is_file() else [*VOCABULARIES, MERGES]
    weights = [WEIGHTS]
    if not (folder / WEIGHTS).is_file():
        weights = [SHARD_INDEX]
        with suppress(UnavailableError):
            weights += shards_of(folder / SHARD_INDEX)
    read = [CONFIG, GENERATION_CONFIG, *vocabulary, *TOKENIZER_SETTINGS, *weights]
    if (folder / MODULES).is_file():
        stages = (file.relative_to(folder).as_posix() for file in folder.glob("*/*"))
        read += sentence_files([*SENTENCE_SETTINGS, *stages])
    return next((file for file in read if is_damaged(folder / file)), None)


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
