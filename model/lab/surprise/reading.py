"""A text as a model read it, token by token, beside the same words shuffled.

A model guesses each token from those before it. Its *perplexity* on a text is one over the
geometric mean of the probabilities that it gave to the tokens that really came.
"""

import math
import random
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from ..guesses import NextAfter

GUESSES = 5
SHUFFLE_SEED = 0


@dataclass(frozen=True)
class ReadToken:
    id: int
    text: str
    probability: float | None = None
    """None for the first token, and for a word that the small model does not know."""
    expected: NextAfter | None = None
    """What the model thought likeliest in this place."""
    known: bool = True

    @property
    def identity(self) -> int | str:
        """Unknown words all have one id, but they are still different words."""
        return self.id if self.known else self.text.lower()


@dataclass(frozen=True)
class Reading:
    first: ReadToken
    """Nothing comes before it, so the model is given it and does not guess it."""
    tokens: list[ReadToken]
    """From the second on."""
    scored: int
    """How many of them have a probability."""
    log_probability: float
    """Of all those together, in nats."""
    perplexity: float | None

    @property
    def all_tokens(self) -> list[ReadToken]:
        return [self.first, *self.tokens]

    @property
    def most_surprising(self) -> int:
        """The place in `all_tokens` of the least likely token, or else of the second."""
        chances = [token.probability or math.inf for token in self.tokens]
        return 1 + chances.index(min(chances))


@dataclass(frozen=True)
class ControlledReading(Reading):
    shuffled: Reading | None
    """The control. None if the words have no other order."""


@dataclass(frozen=True)
class Surprise(ControlledReading):
    model: str
    vocabulary: int
    """How many tokens the model has, which is the perplexity of blind guessing."""
    other: ControlledReading | None

    @property
    def parting(self) -> int | None:
        """The place of the first token in which the two texts differ."""
        if self.other is None:
            return None
        ours, theirs = self.all_tokens, self.other.all_tokens
        for place, (one, two) in enumerate(zip(ours, theirs, strict=False)):
            if one.identity != two.identity:
                return place
        return None if len(ours) == len(theirs) else min(len(ours), len(theirs))


def reading_of(tokens: Sequence[ReadToken]) -> Reading:
    logs = [math.log(token.probability) for token in tokens if token.probability]
    perplexity = math.exp(-sum(logs) / len(logs)) if logs else None
    return Reading(tokens[0], list(tokens[1:]), len(logs), sum(logs), perplexity)


def another_order(words: Sequence[Hashable]) -> list[int] | None:
    """The words' places, shuffled until they read differently. None if they never would."""
    if len(set(words)) < 2:
        return None
    order, shuffler = list(range(len(words))), random.Random(SHUFFLE_SEED)
    while [words[place] for place in order] == list(words):
        shuffler.shuffle(order)
    return order
