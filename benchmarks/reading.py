"""Each reader of texts, on a novel's worth of words and on ten times as many."""

import multiprocessing
import resource
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from itertools import cycle, islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.fixtures import pdf_files, text_files
from wordlens.model.api import shipped_corpus
from wordlens.model.text.readers import read_documents
from wordlens.model.text.tidying import tidy

from .tools import Row

SENTENCES = 4000
"""About 80,000 words."""

Writer = Callable[[list[str]], bytes]


def each(form: str, start: str = "", encoding: str = "utf-8") -> Writer:
    return lambda lines: (start + "".join(map(form.format, lines))).encode(encoding)


def rolling(lines: list[str]) -> bytes:
    return text_files.vtt([f"{old}\n{new}" for old, new in pairwise(lines)])


FILES: dict[str, tuple[str, Writer]] = {
    "Plain text": (".txt", each("{}\n")),
    "Plain text in Windows-1252": (".txt", each("“{}”\n", encoding="windows-1252")),
    "A chat": (".txt", text_files.chat),
    "A web page": (".html", text_files.web_page),
    "A web page, unclosed <p>": (".html", each("<p>{}", "<html>")),
    "A web page, unclosed <div> and stray end tags": (".html", each("<div>{}</i>", "<html>")),
    "A web page, one block with many <br>": (".html", each("{}<br><br><br>", "<html><div>")),
    "Markdown": (".md", text_files.markdown),
    "Markdown, unclosed fences and tags": (".md", each("{}\n\n~~~\n\n```js\n<script>\n\n")),
    "Subtitles": (".srt", text_files.srt),
    "Rolling captions": (".vtt", rolling),
    "An EPUB": (".epub", text_files.epub),
    "A Word file": (".docx", text_files.word),
    "A PDF": (".pdf", partial(pdf_files.pdf, lines_per_page=60)),
    "A PDF of one page": (".pdf", partial(pdf_files.pdf, lines_per_page=10**9)),
}


def cost(small: Path, file: Path) -> tuple[float, float]:
    """Processor seconds and added megabytes, once a small file has brought in the libraries."""
    (_, before), (seconds, peak) = watched(small), watched(file)
    return seconds, (peak - before) / 1e6


def watched(file: Path) -> tuple[float, int]:
    """Processor seconds and peak bytes, with those of the process that reads a PDF."""
    process, child_peak = psutil.Process(), 0
    start = sum(process.cpu_times()[:4])
    with ThreadPoolExecutor(1) as thread:
        reading = thread.submit(lambda: tidy(*read_documents(file)))
        while not wait([reading], timeout=0.1).done:
            with suppress(psutil.NoSuchProcess):
                child_peak = max(
                    [child_peak, *(one.memory_info().rss for one in process.children())]
                )
    reading.result()
    own_peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return sum(process.cpu_times()[:4]) - start, own_peak + child_peak


def measure() -> list[Row]:
    sentences, rows = shipped_corpus("novels").sentences, []
    # A process for each file, started from a small one, so that its peak is its own.
    fresh = multiprocessing.get_context("forkserver")
    with (
        TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, fresh, max_tasks_per_child=1) as pool,
    ):
        for title, (suffix, write) in FILES.items():
            files = [Path(folder) / f"{count}{suffix}" for count in (60, SENTENCES, 10 * SENTENCES)]
            for file in files:
                file.write_bytes(write(list(islice(cycle(sentences), int(file.stem)))))
            usual, large = (pool.submit(cost, files[0], file).result() for file in files[1:])
            rows += [
                (f"{title}: seconds at the usual size", usual[0], ""),
                (f"{title}: time at ten times the size", large[0] / usual[0], "about 10"),
                (f"{title}: added MB at ten times the size", large[1], ""),
                (f"{title}: memory at ten times the size", large[1] / usual[1], "about 10"),
            ]
    return rows
