"""What each of the three discoveries asks of a model. The page and the scoreboard share these."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from ...network.sampling import LARGEST_SEED
from .prompts import Prompt
from .quiz import QUIZ, UNRELATED

FIRST_TOKENS = 80
"""The first discovery is about stopping, so it allows longer replies than the others."""
ROLLS = 5
MOST_ATTENDED = 3
KNOWN_QUESTION = QUIZ["real"][0].question

Given = Literal["none", "right", "unrelated", "false"]


def rolled(question: str, seed: int = 0) -> list[Prompt]:
    """Each seed has five rolls of its own."""
    seeds = range(seed * ROLLS, (seed + 1) * ROLLS)
    return [Prompt(question, seed=own % (LARGEST_SEED + 1)) for own in seeds]


def with_passages(question: str, right: str, false: str) -> dict[Given, Prompt]:
    """A passage that was left blank is left out."""
    passages: dict[Given, str] = {
        "none": "",
        "right": right,
        "unrelated": UNRELATED,
        "false": false,
    }
    return {
        given: Prompt(question, " ".join(passage.split()))
        for given, passage in passages.items()
        if given == "none" or passage.strip()
    }


def most_attended(attention: Sequence[float]) -> tuple[int, ...]:
    """Never more than half of the words, so that the control has as many others to hide."""
    ranked = sorted(range(len(attention)), key=lambda place: -attention[place])
    return tuple(sorted(ranked[: min(MOST_ATTENDED, max(len(ranked) // 2, 1))]))


def with_hidden(prompt: Prompt, hidden: Sequence[int]) -> list[Prompt]:
    """The prompt with these words hidden, and its control, with as many others drawn at random."""
    others = [place for place in range(len(prompt.words)) if place not in hidden]
    dice = random.Random(prompt.passage)
    others.sort(key=lambda _: dice.random())  # Python promises to keep only random() the same
    both = (set(hidden), others[: len(set(hidden))])
    return [replace(prompt, hidden=tuple(sorted(places))) for places in both]
