"""The server's processor time for each request of 200 joined phones, against a bare route's."""

import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from wordlens.model.api import Library, shipped_corpus

from .tools import PLAIN_SERVER, TEACHER, Browser, Row, Server, running, serving

PHONES = 200
ROUNDS = 5
WORDS = 12
AS_A_PHONE = {"Accept": "text/html", "X-Unseen": "wide folds"}


def new_sentences() -> Iterator[str]:
    """Stretches of the novels that start at random, so that no cache can answer."""
    corpus, chance = shipped_corpus("novels"), random.Random(0)
    text = [corpus.vocabulary[id] for id in corpus.ids if id]
    for start in chance.sample(range(len(text) - WORDS), 100_000):
        yield "+".join(text[start : start + WORDS])


def cost(server: Server, phones: Sequence[Browser], path: Callable[[], str], turns: int) -> float:
    """Seconds for each request, over all the server's threads."""
    before = server.processor_seconds
    for phone in [*phones] * turns:
        phone.get(path())
    return (server.processor_seconds - before) / (len(phones) * turns)


def cost_if_cancelled(server: Server, phones: Sequence[Browser], path: Callable[[], str]) -> float:
    """The same when all ask at once and then stop waiting, as they do at the next letter typed."""
    before = server.processor_seconds
    for phone in phones:
        phone.send(path())
    for phone in phones:
        phone.hang_up()
    time.sleep(3)
    return (server.processor_seconds - before) / len(phones)


def measure() -> Iterator[Row]:
    sentences, words = new_sentences(), iter(Library().space("everyday").words)

    def typed(path: str) -> Callable[[], str]:
        return lambda: f"{path}?text={next(sentences)}"

    asked = {
        "poll": (lambda: "/api/room", 10),
        "followed": (lambda: "/?show=maps", 3),
        "attention": (typed("/attention"), 1),
        "Step by step": (lambda: typed("/attention/steps")() + "&stage=mix", 1),
        "Learn": (typed("/attention/learn"), 1),
        "Hide": (typed("/attention/hide"), 1),
        "Write": (typed("/write"), 1),
        "A word in everyday": (lambda: f"/word?space=everyday&word={next(words)}", 1),
    }
    with (
        running(sys.executable, "-m", "benchmarks.bare") as bare,
        serving("--classroom", program=PLAIN_SERVER, WITHOUT="workers") as server,
        serving("--classroom", program=PLAIN_SERVER, WITHOUT="workers or cached macros") as plain,
    ):
        strangers, phones = (
            [Browser(target, **AS_A_PHONE) for _ in range(PHONES)] for target in (bare, server)
        )
        plain_phones = [Browser(plain, Accept="text/html") for _ in range(PHONES)]
        for phone in (*phones, *plain_phones):
            phone.ask("/api/room/join", {}, **TEACHER)  # with the key, joins are not slowed
        reloading = [Browser(server, **phone.headers | {"X-Unseen": ""}) for phone in phones]
        time.sleep(8)  # it is still warming up
        for path, _ in asked.values():
            cost(server, phones[:20], path, 1)
        cost(plain, plain_phones[:20], typed("/attention"), 1)
        total: Counter[str] = Counter()
        for _ in range(ROUNDS):
            total["bare"] += cost(bare, strangers, lambda: "/", 10)
            total["cancelled"] += cost_if_cancelled(server, phones, typed("/write"))
            total["plain"] += cost(plain, plain_phones, typed("/attention"), 1)
            for name, (path, turns) in asked.items():
                total[name] += cost(server, phones, path, turns)
                total[f"whole {name}"] += cost(server, reloading, path, 1)

    yield "A bare FastAPI route, ms", total["bare"] / ROUNDS * 1000, ""
    yield "The room's poll, × bare", total["poll"] / total["bare"], "at most 2"
    yield "A view that all follow, × bare", total["followed"] / total["bare"], "at most 4"
    yield "A new sentence's attention, × bare", total["attention"] / total["bare"], "at most 12"
    yield "A full load, × without cached macros", total["whole attention"] / total["plain"], ""
    for name in ("Step by step", "Learn", "Hide"):
        yield f"{name}, × attention", total[name] / total["attention"], "at most 1.5"
    for name in ("Write", "A word in everyday"):
        yield f"{name}, × attention", total[name] / total["attention"], ""
    yield "Write, cancelled in a rush, × answered", total["cancelled"] / total["Write"], ""
    for name in list(asked)[2:]:
        yield f"{name}, × the same with nothing left out", total[name] / total[f"whole {name}"], ""
