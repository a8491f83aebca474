"""Wordlens's own command, without the speed tricks that the variable WITHOUT names."""

import os
import sys

from starlette.concurrency import run_in_threadpool

from wordlens.app.cli import main
from wordlens.app.rendering import downloads
from wordlens.app.rendering.templating import templates
from wordlens.app.routes import page_workers, threads

if __name__ == "__main__":
    for trick in os.environ["WITHOUT"].split(" or "):
        match trick:
            case "shared downloads":
                downloads.ROOM_TO_SHARE = sys.maxsize  # no disk has that much, so none is shared
            case "cached macros":
                templates.filters["reused"] = lambda macro, most=0: macro
            case "undisturbed threads":
                # The routes have not imported these yet.
                threads.in_thread, threads.runner = run_in_threadpool, lambda _: run_in_threadpool
            case "quick pages":
                threads.runner = lambda _: threads.in_thread
            case "workers":
                page_workers.STUDENTS_IN_A_HALL = sys.maxsize
            case unknown:
                sys.exit(f"There is no speed trick called “{unknown}”.")
    main()
