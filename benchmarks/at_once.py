"""Ten browsers ask together for what is slow to work out: a label set's scores, or an export."""

import random
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import product

from wordlens.model.storage.library import Library
from wordlens.model.text.documents import Document
from wordlens.model.text.label_file import read_label_table

from .tools import PLAIN_SERVER, Browser, Row, Server, in_turns, serving

BROWSERS = 10
FORMATS = ("figures", "bundle", "projector", "word2vec", "csv")
API = "/api/experiments/reference"


def add_label_sets(home: str, count: int) -> None:
    """Random classes, which are as much work to score as true ones."""
    library, chance = Library(home), random.Random(0)
    experiment = library.open("reference")
    for number in range(count):
        words = experiment.corpus.vocabulary[1:1000]
        text = "\n".join(f"{word},{chance.choice(('red', 'green', 'blue'))}" for word in words)
        library.add_labels(experiment, read_label_table(Document(f"set{number}.csv", text)))


def together(server: Server, paths: Sequence[str]) -> tuple[float, float]:
    """The seconds until the last reply, and the server's peak megabytes meanwhile."""
    start, peak = time.perf_counter(), server.megabytes
    with ThreadPoolExecutor(len(paths)) as pool:
        asking = [pool.submit(Browser(server).get, path) for path in paths]
        while wait(asking, timeout=0.01).not_done:
            peak = max(peak, server.megabytes)
    for request in asking:
        request.result()
    return time.perf_counter() - start, peak


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as home, serving("--home", home) as server:
        add_label_sets(home, BROWSERS + 3)
        opened = ("/?space=everyday", "/word?space=everyday", "/?experiment=tuned", "/?labels=set0")
        for path in opened:
            Browser(server).get(path)
        yield "Resident MB with everyday and both experiments open", server.megabytes, ""
        peaks = []

        def seconds(*paths: str) -> float:
            took, peak = together(server, paths)
            peaks.append(peak)
            return took

        alone = seconds(f"{API}?labels=set1")
        yield "One new label set, seconds", alone, ""
        same = seconds(*[f"{API}?labels=set2"] * BROWSERS)
        yield "Ten ask for one new label set, × one", same / alone, "about 1"
        ten = [f"{API}?labels=set{3 + number}" for number in range(BROWSERS)]
        yield "Ten new label sets at once, × one", seconds(*ten) / alone, "at most 10"
        yield "The same ten again, × one", seconds(*ten) / alone, "about 0"

        exports = {format: f"{API}/export?format={format}" for format in FORMATS}
        exports["everyday's word2vec"] = "/api/spaces/everyday/export?format=word2vec"
        for name, path in exports.items():
            alone = seconds(path)
            ratio = seconds(*[path] * BROWSERS) / alone
            yield f"Ten exports of {name}, × one of {alone:.2f} s", ratio, ""
        different = product(("reference", "tuned"), FORMATS)
        seconds(*(f"/api/experiments/{name}/export?format={kind}" for name, kind in different))
        seconds(*(f"{API}/export?format=figures&labels=set{number}" for number in range(BROWSERS)))
        with serving(program=PLAIN_SERVER, WITHOUT="shared downloads") as plain:
            for count in (1, BROWSERS):
                paths = [exports["word2vec"]] * count
                ways = {
                    "shared": partial(together, server, paths),
                    "plain": partial(together, plain, paths),
                }
                took = in_turns(ways, rounds=5)
                yield (
                    f"{count} word2vec exports, × without sharing",
                    took["shared"] / took["plain"],
                    "",
                )
        yield "Peak resident MB, with ten different exports too", max(peaks), "under 800"
