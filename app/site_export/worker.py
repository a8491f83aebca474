"""The process that looks a site's words up, while the first one renders its pages."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager

import scipy.linalg  # noqa: F401 - it brings a BLAS of its own, which must be there to be limited
from threadpoolctl import threadpool_limits


@contextmanager
def worker() -> Iterator[Executor]:
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _begin)
    try:
        # A page is too little work to share out, and idle threads would spin.
        with threadpool_limits(1, user_api="blas"):
            yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the command's to handle
    threadpool_limits(1, user_api="blas")
    threading.Thread(target=_end_with_the_command, daemon=True).start()


def _end_with_the_command() -> None:
    """A command that is killed outright cannot end its worker."""
    command = multiprocessing.parent_process()
    assert command
    command.join()
    os._exit(1)
