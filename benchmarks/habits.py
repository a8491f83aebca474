"""What a simulated student does between two votes."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from wordlens.model.api import Library, shipped_corpus
from wordlens.model.text.user_input import example_sentences

SENTENCES = [text.split() for text in example_sentences(shipped_corpus("novels"), 5000)]
EVERYDAY_WORDS = Library().space("everyday").words[:5000]
ROUND_SECONDS = 16
"""About how long a tireless student's round takes. Students begin spread over as long."""
STAGES = ("embed", "scores", "mix", "add", "predict", "play")
BURST, TYPING_SECONDS, SECONDS_AN_ACTION = 4, 0.5, 3


class Action(NamedTuple):
    doing: str
    address: str
    """It names its experiment or space wherever releases differ in what they open on."""
    pause: float
    """The average seconds until the next one."""


Habits = Callable[[Random], Iterator[Action]]


def tireless(chance: Random) -> Iterator[Action]:
    """Types a word every half second, looks one up, writes twice and searches."""
    words = chance.choice(SENTENCES)
    for typed in range(1, len(words) + 1):
        yield Action("typing", f"/attention?text={'+'.join(words[:typed])}", TYPING_SECONDS)
    yield Action("looking up", f"/word?experiment=reference&word={chance.choice(words)}", 2)
    for seed in range(2):
        yield Action("writing", f"/write?text={'+'.join(words[:4])}&seed={seed}", 2)
    yield from _search(chance, 5)


def reading(chance: Random) -> Iterator[Action]:
    """A burst of four actions on one of four pages, and then time to read."""
    path = chance.choice(("/write", "/attention/steps", "/attention", "/word"))
    words, rest = chance.choice(SENTENCES), BURST * SECONDS_AN_ACTION - (BURST - 1) * TYPING_SECONDS
    stage = f"&stage={chance.choice(STAGES)}" * (path == "/attention/steps")
    for left in reversed(range(BURST)):
        pause = TYPING_SECONDS if left else rest
        if path == "/word":
            yield from _search(chance, pause - 0.2, letters=1)
        else:
            text = "+".join(words[: len(words) - left])
            yield Action(path, f"{path}?text={text}{stage}", pause)


def _search(chance: Random, pause: float, letters: int = 3) -> Iterator[Action]:
    word = chance.choice(EVERYDAY_WORDS)
    for typed in range(1, letters + 1):
        yield Action("completing", f"/word/completions?word={word[:typed]}&space=everyday", 0.2)
    yield Action("searching", f"/word?word={word}&space=everyday", pause)
