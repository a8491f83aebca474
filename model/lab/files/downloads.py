"""Fetching a model from Hugging Face."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from http import HTTPStatus
from json import JSONDecodeError
from pathlib import Path
from ssl import SSLCertVerificationError
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import (
    FileMetadataError,
    GatedRepoError,
    HfHubHTTPError,
    RepositoryNotFoundError,
)
from huggingface_hub.file_download import repo_folder_name
from huggingface_hub.utils import WeakFileLock  # type: ignore[attr-defined]
from tqdm import tqdm

from ...errors import UnavailableError, blaming
from ...progress import Progress, Report
from .integrity import is_damaged
from .model_files import (
    BESIDE_THE_WEIGHTS,
    GENERATION_CONFIG,
    MODULES,
    SHARD_INDEX,
    WEIGHTS,
    complete_folder,
    is_downloaded,
    is_own_folder,
    sentence_files,
    shards_of,
)

HUB_TIMEOUT_SECONDS = 15
LOCK_TIMEOUT_SECONDS = 0.2
# A web page where JSON was due, a reply without the hub's headers, or someone else's certificate.
NOT_THE_HUBS_REPLY = (
    JSONDecodeError,
    UnicodeDecodeError,
    FileMetadataError,
    SSLCertVerificationError,
)
SIGN_IN = (
    "The Wi-Fi may want you to sign in: open any website in a browser on the machine that runs "
    "Wordlens, and then try again."
)


def download_size(name: str) -> int:
    """The bytes that `download` would fetch into an empty cache, as the hub reports them."""
    if is_own_folder(name):
        return 0
    with _hub_errors(name):
        return sum(_needed_files(name).values())


@blaming("model")
def download(name: str, progress: Callable[[int, int], None] | None = None) -> Path:
    """Fetch the missing and the damaged files, calling `progress(done_bytes, total_bytes)`."""
    if is_own_folder(name):
        return complete_folder(name)
    if is_downloaded(name):
        folder = complete_folder(name)
        _add_settings(name, folder)
        return folder
    with _hub_errors(name), ExitStack() as afterwards:
        discard_unfinished(name)  # first too, since the new files may need the room
        afterwards.callback(discard_unfinished, name)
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
            _fetch(name, filename, tqdm_class=Bar)
            finished += size
            report(finished)
    return complete_folder(name)


def fetch_models(names: Sequence[str], report: Report) -> str:
    """One after the other, under one progress bar. Gives the last one's name."""

    def say(place: int, progress: Progress) -> None:
        which = f" (model {place + 1} of {len(names)})" if len(names) > 1 else ""
        share = None if progress.share is None else (place + progress.share) / len(names)
        report(Progress(progress.stage + which, share))

    for place, name in enumerate(names):
        fetch_model(name, partial(say, place))
    return names[-1]


def fetch_model(name: str, report: Report) -> str:
    def say(done: int, total: int) -> None:
        stage = f"Downloading: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB"
        report(Progress(stage, done / max(total, 1)))

    report(Progress("Asking Hugging Face for its size"))
    download(name, say)
    return name


def _fetch(name: str, filename: str, **options: Any) -> Path:
    """The hub's client trusts whatever is in its cache, so a damaged file is asked for by force."""
    file = Path(hub.hf_hub_download(name, filename, **options))
    if is_damaged(file):
        file = Path(hub.hf_hub_download(name, filename, force_download=True, **options))
    if is_damaged(file):
        raise UnavailableError(f"The file {filename} of {name} arrived damaged. Try again later.")
    return file


def _add_settings(name: str, folder: Path) -> None:
    """Another program may have cached a model without these files. Being offline is no error."""
    if (folder / GENERATION_CONFIG).is_file() or (folder / MODULES).is_file():
        return
    with suppress(UnavailableError), _hub_errors(name):
        # The listing fails at once when offline, whereas a download would keep retrying.
        offered = _offered_files(name)
        for file in (*offered.keys() & {GENERATION_CONFIG}, *sentence_files(offered)):
            _fetch(name, file, revision=folder.name)


def discard_unfinished(name: str) -> None:
    """Delete what killed downloads of this model left in the cache. The hub never resumes them.

    It writes `blobs/ETAG.RANDOM.incomplete` while holding that ETag's lock. So a file whose lock
    is free belongs to no download that is under way, in any process.
    """
    if is_own_folder(name):
        return
    cache = Path(hub.constants.HF_HUB_CACHE)
    repository = repo_folder_name(repo_id=name, repo_type="model")
    for file in (cache / repository / "blobs").glob("*.incomplete"):
        lock = cache / ".locks" / repository / f"{file.name.partition('.')[0]}.lock"
        # A lock that is held raises TimeoutError, which is an OSError too.
        with suppress(OSError), WeakFileLock(lock, timeout=LOCK_TIMEOUT_SECONDS):
            file.unlink()


def _offered_files(name: str) -> dict[str, int | None]:
    info = hub.model_info(name, files_metadata=True, timeout=HUB_TIMEOUT_SECONDS)
    return {file.rfilename: file.size for file in info.siblings or []}


def _needed_files(name: str) -> dict[str, int]:
    """File name to size. The config comes last, so a download cut short never looks whole."""
    offered = _offered_files(name)
    if WEIGHTS in offered:
        weights = [WEIGHTS]
    elif SHARD_INDEX in offered:
        weights = [SHARD_INDEX, *shards_of(_fetch(name, SHARD_INDEX))]
    else:
        raise UnavailableError(f"{name} has no safetensors weights, the only kind Wordlens loads.")
    wanted = [*weights, *sentence_files(offered), *BESIDE_THE_WEIGHTS]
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
        if _is_intercepted(error):
            message = (
                f"{name} could not be downloaded, because something other than Hugging Face "
                f"answered. {SIGN_IN}"
            )
        elif cause.startswith("Consistency check failed"):  # a plain OSError, for a wrong length
            message = f"The download of {name} was cut short. Check the connection. {SIGN_IN}"
        else:
            message = f"{name} could not be had from Hugging Face: {cause}."
        raise UnavailableError(message) from error


def _is_intercepted(error: BaseException | None) -> bool:
    """Whether a network's sign-in page or filter answered in the hub's place."""
    if error is None:
        return False
    if isinstance(error, HfHubHTTPError):
        return error.response.status_code == HTTPStatus.NETWORK_AUTHENTICATION_REQUIRED
    return isinstance(error, NOT_THE_HUBS_REPLY) or _is_intercepted(
        error.__cause__ or error.__context__
    )
