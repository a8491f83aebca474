"""What loading any kind of pretrained model has in common."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from ...errors import UnavailableError
from .late_imports import transformers

LOCAL: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}


@contextmanager
def failing_to_load(name: str, device: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a bad file or device fails in many libraries, each in its own way
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise UnavailableError(f"{name} could not be loaded on {device}: {cause}.") from error


def load_quietly() -> None:
    """For a process of Wordlens's own. The library draws bars, and lists BERT's spare weights."""
    tqdm.set_lock(threading.RLock())  # its own would be reported as leaked when a worker is ended
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
