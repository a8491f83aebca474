"""Sentences: embedding and searching, beside sentence-transformers and NumPy alone."""

import csv
import random
import sys
import tempfile
from itertools import count, cycle
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
from sentence_transformers import SentenceTransformer

from wordlens.model.api import Library, shipped_corpus
from wordlens.model.arrays import unit_rows
from wordlens.model.sentences import api
from wordlens.model.text.text_lists import MAX_TEXTS

from .tools import KEY, WORDLENS, Browser, Row, in_turns, run_watched, running

MODEL = api.DEFAULT_SENTENCE_MODEL
PLAIN_SCRIPT = f"""
import csv, sys
from sentence_transformers import SentenceTransformer
texts = [row["text"] for row in csv.DictReader(open(sys.argv[1], encoding="utf-8", newline=""))]
SentenceTransformer("{MODEL}", device="cpu", local_files_only=True).encode(texts)
"""


def some_texts(number: int) -> list[str]:
    """Different stretches of the novels, of 6 to 20 words, which is about a support question's."""
    words, dice = " ".join(shipped_corpus("novels").sentences).split(), random.Random(number)
    texts: dict[str, None] = {}
    while len(texts) < number:
        start = dice.randrange(len(words) - 20)
        texts[" ".join(words[start : start + dice.randint(6, 20)])] = None
    return list(texts)


def table_of(number: int, folder: Path) -> str:
    with (path := folder / f"{number}.csv").open("w", encoding="utf-8", newline="") as file:
        rows = zip(some_texts(number), cycle(f"class {at}" for at in range(77)), strict=False)
        csv.writer(file).writerows([("text", "label"), *rows])
    return str(path)


def embed_command(table: str, name: str, home: Path) -> tuple[float, float]:
    return run_watched(*WORDLENS, "embed", table, "--name", name, "--home", str(home))


def embedding(home: Path) -> list[Row]:
    library, table, names = Library(home), table_of(3000, home), (f"set {at}" for at in count())
    model, plain = api.load_encoder(MODEL), SentenceTransformer(MODEL, device="cpu")
    texts = api.read_texts(table).texts

    def ours() -> None:
        library.save_space(api.embed_texts(model, api.read_texts(table), name=next(names)))

    calls = in_turns({"ours": ours, "plain": lambda: plain.encode(texts)}, 3)
    commands = in_turns(
        {
            "ours": lambda: embed_command(table, next(names), home),
            "plain": lambda: run_watched(sys.executable, "-c", PLAIN_SCRIPT, table),
        },
        3,
    )
    cosines = (unit_rows(library.space("set 0").vectors) * unit_rows(plain.encode(texts))).sum(1)
    laying_out, _ = run_watched(*WORDLENS, "report", "set 0", "--home", str(home))
    return [
        (
            "millionths by which the lowest cosine with encode's vectors is under 1",
            1e6 * (1 - cosines.min()),
            "under 100",
        ),
        ("seconds to read, embed and save 3,000 texts", calls["ours"], ""),
        ("times encode alone", calls["ours"] / calls["plain"], "at most 1.15"),
        (
            "the command, times a script that only encodes",
            commands["ours"] / commands["plain"],
            "at most 1.15",
        ),
        ("seconds for their map, shuffled control and measure", laying_out, ""),
    ]


def at_the_limit(home: Path) -> list[Row]:
    sizes = {"small": MAX_TEXTS // 10, "large": MAX_TEXTS}
    made = {name: embed_command(table_of(size, home), name, home) for name, size in sizes.items()}
    model, plain = api.load_encoder(MODEL), SentenceTransformer(MODEL, device="cpu")
    small, large = map(Library(home).space, sizes)
    vectors, questions = np.array(large.vectors), iter(some_texts(1000))
    searches = in_turns(
        {
            "small": lambda: api.search_texts(model, small, next(questions)),
            "large": lambda: api.search_texts(model, large, next(questions)),
            "plain": lambda: vectors @ plain.encode(next(questions)),
        },
        50,
        rest=0.2,  # NumPy's and torch's threads each spin for a while after their work
    )
    options = ("--port", "0", "--no-browser", "--home", str(home))
    with running(*WORDLENS, "serve", *options, WORDLENS_KEY=KEY) as server:
        browser = Browser(server)

        def ask(path: str, **query: str) -> None:
            browser.get(f"{path}?{urlencode(query | {'text': next(questions)})}")

        ask("/api/spaces/large/search")
        first_page = in_turns({"page": lambda: ask("/sentences/search", set="large")}, 1)["page"]
        ask("/sentences/map", set="large")
        served = in_turns(
            {
                "ours": lambda: ask("/api/spaces/large/search"),
                "plain": lambda: vectors @ plain.encode(next(questions)),
            },
            50,
            rest=0.2,
        )
        processes = [server.process, *server.process.children(recursive=True)]
        memory = sum(process.memory_info().rss for process in processes) / 1e9
    return [
        ("seconds to embed 100,000 texts", made["large"][0], ""),
        ("times as long as 10,000", made["large"][0] / made["small"][0], "about 10 at most"),
        ("GB at its peak", made["large"][1], "under 1.5"),
        ("ms to search 100,000 texts", 1000 * searches["large"], ""),
        ("times one encoding and one product", searches["large"] / searches["plain"], "at most 2"),
        ("the same over HTTP", served["ours"] / served["plain"], "at most 2"),
        ("times a search of 10,000", searches["large"] / searches["small"], "about 10 at most"),
        ("seconds for the set's first page, which censors it", first_page, ""),
        ("GB in the server and its worker, after a search and a map", memory, "under 1.5"),
    ]


def measure() -> list[Row]:
    api.download(MODEL)
    with tempfile.TemporaryDirectory() as home:
        return [*embedding(Path(home)), *at_the_limit(Path(home))]
