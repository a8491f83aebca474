"""What a lab model has written. None of this needs torch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...network.sampling import MOST_DRAWS
from ..tokenizing.spelling import STRAY_BYTES

BLOCKS = (24, MOST_DRAWS)
"""The lengths that a page asks for, so that one more word is seldom one more job."""

Ending = Literal["end of text", "context"]


@dataclass(frozen=True)
class TokenOdds:
    id: int
    text: str
    probability: float
    """The model's own, before temperature."""
    odds: float
    """After temperature."""
    start: float
    """Where its stretch of the strip begins. The likeliest token's begins at 0."""


@dataclass(frozen=True)
class WrittenToken(TokenOdds):
    roll: float
    rolled: int
    """The id that the roll fell on. It is the one written, unless another was kept."""
    candidates: list[TokenOdds]
    """The five likeliest, with the rolled and the written token."""
    attention: list[float] | None
    """Paid by the token before this one to each token so far: the mean of all heads, if any."""


@dataclass(frozen=True)
class Written:
    model: str
    prompt: list[str]
    """Its tokens, as they were fed in."""
    tokens: list[WrittenToken]
    ended: Ending | None = None
    """Why there can be no more: the model wrote its closing token, or can hold no longer text."""

    def first(self, count: int) -> "Written":
        is_cut = count < len(self.tokens)
        return replace(self, tokens=self.tokens[:count], ended=None) if is_cut else self


def in_running_text(tokens: Sequence[str]) -> list[str]:
    """What each token adds to the text. A character of several tokens appears with the first."""
    added, before = [], ""
    for token in tokens:
        part = re.fullmatch(r"(.*) \((\d+)/\d+\)", token, re.DOTALL)
        text = part[1] if part else token
        if part and part[2] != "1":  # it begins inside the character that the last one ended in
            added.append("" if text == before else text[1:])
        else:
            added.append("" if token.endswith(STRAY_BYTES) else text)
        before = text
    return added


def of_writing(result: Written) -> str:
    tokens = result.tokens
    likeliest = sum(it.id == it.candidates[0].id for it in tokens)
    expected = sum(it.candidates[0].odds for it in tokens)
    return (
        f"Its first choice was written at {likeliest} of {len(tokens)} "
        f"{'place' if len(tokens) == 1 else 'places'}; these odds give about {expected:.0f}."
    )
