"""Importing 200,000 words of 300 numbers: speed against gensim, memory, and the space in use.

Each form of table is also read at two sizes, to show that time and memory grow in step with it.
"""

import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from statistics import median

import numpy as np

from wordlens.model.api import Library, read_vectors

from .tools import WORDLENS, Browser, Row, in_turns, run_watched, serving

WORDS, WIDTH = 200_000, 300
TABLE_GB = 4 * WORDS * WIDTH / 1e9
LAUNCHES, REQUESTS = 5, 41

TABLE_WORDS = 5000
_NUMBERED = [f"d{at}" for at in range(WIDTH)]
# Each form's heading, its row, and how it writes a vector. A row without {word} needs metadata.
FORMS = {
    "GloVe": ("", "{word} {vector}", " ".join),
    "CSV": (",".join(["word", *_NUMBERED]), "{word},{vector}", ",".join),
    "pandas, with row numbers and a cluster": ("", "{row},{vector},{cluster}", ",".join),
    "R's write.table": (" ".join(_NUMBERED), '"{word}" {vector}', " ".join),
    "Excel, with decimal commas in Windows-1252": (
        ";".join(["Wort", *_NUMBERED]),
        "{word};{vector}",
        lambda cells: ";".join(cells).replace(".", ","),
    ),
    "A list in one cell": ("word,embedding", '{word},"[{vector}]"', ", ".join),
    "A printed array in one cell": (
        "word,embedding",
        '{word},"{vector}"',
        lambda cells: str(np.array(cells, float)),
    ),
}
ARRAYS = {"NumPy": "C", "NumPy in Fortran order": "F"}

GENSIM = (
    "import sys; from gensim.models import KeyedVectors; "
    "KeyedVectors.load_word2vec_format(sys.argv[1])"
)


def write_vectors(path: Path) -> None:
    """Random numbers with six decimals, as word2vec's own tool writes them."""
    random, row = np.random.default_rng(0), " ".join(["%.6f"] * WIDTH)
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{WORDS} {WIDTH}\n")
        for word in range(WORDS):
            file.write(f"w{word} {row % tuple(random.normal(0, 0.3, WIDTH).tolist())}\n")


def importing(file: Path, home: Path) -> list[Row]:
    """Each is a whole process. Ours also saves the space, and gensim's does not."""
    ours, peak = run_watched(*WORDLENS, "import", str(file), "--name=large", f"--home={home}")
    theirs, _ = run_watched(sys.executable, "-c", GENSIM, str(file))
    return [
        ("Import, speed-up over gensim's loader", theirs / ours, "at least 3"),
        ("Import, seconds with the save", ours, ""),
        ("Import, peak resident memory over the float32 table", peak / TABLE_GB, "under 2"),
    ]


def write_table(form: str, size: int, file: Path, metadata: Path) -> Path | None:
    """Gives the metadata, if this form needs it."""
    words = [f"{'café' if row % 100 == 99 else 'word'}{row}" for row in range(size)]
    metadata.write_text("\n".join(words), "utf-8")
    vectors = np.random.default_rng(0).normal(0, 0.3, (100, WIDTH)).round(6)
    if form in ARRAYS:
        with file.open("wb") as out:
            np.save(out, np.resize(vectors, (size, WIDTH)).astype(np.float32, ARRAYS[form]))
        return metadata
    heading, line, write = FORMS[form]
    texts = [write(list(map(str, vector))) for vector in vectors.tolist()]
    with file.open("w", encoding="cp1252" if "1252" in form else "utf-8") as out:
        print(heading, file=out)
        for row, word in enumerate(words):
            print(
                line.format(word=word, row=row, cluster=row % 5, vector=texts[row % 100]), file=out
            )
    return None if "{word}" in line else metadata


def reading_costs(form: str, size: int, folder: Path) -> tuple[float, float]:
    """The least processor seconds of three reads, and the peak bytes that a fourth allocates."""
    file = folder / "table"
    metadata = write_table(form, size, file, folder / "words")
    seconds = []
    for _ in range(3):
        start = time.process_time()
        shape = read_vectors(file, name="table", metadata=metadata).vectors.shape
        seconds.append(time.process_time() - start)
    if shape != (size, WIDTH):
        raise RuntimeError(f"{form} was read as {shape}.")
    tracemalloc.start()
    read_vectors(file, name="table", metadata=metadata)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(seconds), peak


def tables(folder: Path) -> Iterator[Row]:
    for form in (*FORMS, *ARRAYS):
        usual, large = (reading_costs(form, times * TABLE_WORDS, folder) for times in (1, 10))
        yield f"{form}: seconds for {TABLE_WORDS:,} words", usual[0], ""
        yield f"{form}: time for ten times as many", large[0] / usual[0], "about 10"
        yield f"{form}: peak memory for ten times as many", large[1] / usual[1], "at most 10"


@contextmanager
def launched(home: Path) -> Iterator[tuple[Browser, float]]:
    """A browser, and the seconds from the command to its first page."""
    start = time.perf_counter()
    with serving(f"--home={home}") as server:
        browser = Browser(server)
        browser.get("/")
        yield browser, time.perf_counter() - start


def launching(home: Path, empty: Path) -> list[Row]:
    seconds: dict[Path, list[float]] = {home: [], empty: []}
    for _ in range(LAUNCHES):
        for folder, times in seconds.items():
            with launched(folder) as (_, waited):
                times.append(waited)
    ratio = median(seconds[home]) / median(seconds[empty])
    return [("Launch to the first page, with the space over without", ratio, "about 1")]


def in_use(home: Path, empty: Path) -> list[Row]:
    table = np.array(Library(home).space("large").vectors)
    words = (f"w{number}" for number in count())  # a new one each time, so no cache can help
    with launched(home) as (browser, _), launched(empty) as (other, _):
        time.sleep(8)  # both servers are still loading torch in the background
        listing = in_turns(
            {
                "with": lambda: browser.get("/api/spaces"),
                "without": lambda: other.get("/api/spaces"),
            },
            REQUESTS,
        )
        ways = {
            "reply": lambda: browser.get(f"/api/spaces/large/word?word={next(words)}"),
            "product": lambda: table @ table[7],
        }
        first = in_turns(ways, 1)["reply"]
        # After a product, numpy's threads spin for a moment on the cores that the server needs.
        later, crowded = in_turns(ways, REQUESTS, rest=0.25), in_turns(ways, REQUESTS)
    return [
        ("Listing, with the space over without", listing["with"] / listing["without"], "about 1"),
        ("Listing, milliseconds", 1000 * listing["with"], ""),
        (
            "Neighbours, a reply over one matrix-vector product",
            later["reply"] / later["product"],
            "at most 3",
        ),
        ("Neighbours, the same with no rest between", crowded["reply"] / crowded["product"], ""),
        ("Neighbours, milliseconds for a reply", 1000 * later["reply"], ""),
        ("Neighbours, milliseconds for the first, which opens the space", 1000 * first, ""),
    ]


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        file, home, empty = (Path(folder) / name for name in ("vectors.txt", "home", "empty"))
        write_vectors(file)
        large = [*importing(file, home), *launching(home, empty), *in_use(home, empty)]
        return [*large, *tables(Path(folder))]
