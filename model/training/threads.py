"""Sharing the cores between runs."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from threading import Event

import torch
from threadpoolctl import threadpool_limits

REPORT_EVERY_SECONDS = 0.4


def side_by_side(
    works: Sequence[Callable[[Event], None]], while_waiting: Callable[[], None] = lambda: None
) -> None:
    """Run two at a time, each on its share of the cores. The event tells a task to stop.

    These steps are too small to spread well over cores, so two runs side by side beat two in turn.
    Threads do for that, since torch lets go of Python's lock while it computes.
    """
    import sklearn.linear_model  # noqa: F401  loads the BLAS that the limit below must reach

    cores, stop = torch.get_num_threads(), Event()
    share = min(max(cores // 2, 1), 4)
    pool = ThreadPoolExecutor(2, initializer=torch.set_num_threads, initargs=(share,))
    try:
        with threadpool_limits(1, user_api="blas"):
            running = {pool.submit(work, stop) for work in works}
            while running:
                while_waiting()
                done, running = wait(running, REPORT_EVERY_SECONDS, FIRST_EXCEPTION)
                for future in done:
                    future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)
