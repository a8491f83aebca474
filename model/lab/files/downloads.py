"""Fetching a model from Hugging Face."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError
from huggingface_hub.file_download import repo_folder_name
from huggingface_hub.utils import WeakFileLock  # type: ignore[attr-defined]
from tqdm import tqdm

from ...errors import UnavailableError, blaming
from .model_files import (
    CONFIG,
    SHARD_INDEX,
    VOCABULARIES,
    WEIGHTS,
    complete_folder,
    is_downloaded,
    shards_of,
)

TOKENIZER_EXTRAS = (
    "merges.txt",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
)
GENERATION_CONFIG = "generation_config.json"  # lists the tokens that end a text
HUB_TIMEOUT_SECONDS = 15
LOCK_TIMEOUT_SECONDS = 0.2


def download_size(name: str) -> int:
    """The bytes that `download` would fetch into an empty cache, as the hub reports them."""
    if Path(name).expanduser().is_dir():
        return 0
    with _hub_errors(name):
        return sum(_needed_files(name).values())


@blaming("model")
def download(name: str, progress: Callable[[int, int], None] | None = None) -> Path:
    """Fetch what is missing of the model, calling `progress(done_bytes, total_bytes)`."""
    if Path(name).expanduser().is_dir():
        return complete_folder(name)
    if is_downloaded(name):
        folder = complete_folder(name)
        _add_generation_config(name, folder)
        return folder
    with _hub_errors(name), _without_leftovers(name):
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


def _add_generation_config(name: str, folder: Path) -> None:
    """A cached model may lack this file. It runs without it, so being offline is no error."""
    if (folder / GENERATION_CONFIG).is_file():
        return
    with suppress(UnavailableError), _hub_errors(name):
        # The listing fails at once when offline, whereas a download would keep retrying.
        if GENERATION_CONFIG in _needed_files(name):
            hub.hf_hub_download(name, GENERATION_CONFIG, revision=folder.name)


def discard_unfinished(name: str) -> None:
    """Delete what killed downloads of this model left in the cache. The hub never resumes them.

    It writes `blobs/ETAG.RANDOM.incomplete` while holding that ETag's lock. So a file whose lock
    is free belongs to no download that is under way, in any process.
    """
    if Path(name).expanduser().is_dir():
        return
    cache = Path(hub.constants.HF_HUB_CACHE)
    repository = repo_folder_name(repo_id=name, repo_type="model")
    for file in (cache / repository / "blobs").glob("*.incomplete"):
        lock = cache / ".locks" / repository / f"{file.name.partition('.')[0]}.lock"
        # A lock that is held raises TimeoutError, which is an OSError too.
        with suppress(OSError), WeakFileLock(lock, timeout=LOCK_TIMEOUT_SECONDS):
            file.unlink()


@contextmanager
def _without_leftovers(name: str) -> Iterator[None]:
    discard_unfinished(name)  # first too, since the new files may need the room
    try:
        yield
    finally:
        discard_unfinished(name)


def _needed_files(name: str) -> dict[str, int]:
    """File name to size. The config comes last, so a download cut short never looks whole."""
    info = hub.model_info(name, files_metadata=True, timeout=HUB_TIMEOUT_SECONDS)
    offered = {file.rfilename: file.size for file in info.siblings or []}
    if WEIGHTS in offered:
        weights = [WEIGHTS]
    elif SHARD_INDEX in offered:
        weights = [SHARD_INDEX, *shards_of(Path(hub.hf_hub_download(name, SHARD_INDEX)))]
    else:
        raise UnavailableError(f"{name} has no safetensors weights, the only kind Wordlens loads.")
    wanted = [*weights, *VOCABULARIES, *TOKENIZER_EXTRAS, GENERATION_CONFIG, CONFIG]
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
    except GatedRepoError as error:  # a kind of the next; only its files are refused, not its list
        raise UnavailableError(
            f"{name} is gated: its makers decide who may download it. Ask for access at "
            f"https://huggingface.co/{name}, run “hf auth login” on this machine, and try again."
        ) from error
    except RepositoryNotFoundError as error:
        raise UnavailableError(f"Hugging Face has no public model named {name}.") from error
    except Exception as error:  # the hub's, its HTTP client's and the disk's share no base class
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise UnavailableError(f"{name} could not be had from Hugging Face: {cause}.") from error
