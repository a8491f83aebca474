"""What heads do: the kinds of token that they favour, by which they are ranked and named."""

from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Literal

from .guesses import NextToken
from .head_names import Head

Pattern = Literal["previous", "first", "repeated", "induction", "following", "last"]
NAMED_FROM = 0.4
"""The share of its attention, above an even spread's, that earns a head a name."""


@dataclass(frozen=True)
class HeadScores:
    """The mean share of attention paid to a kind of token. None if the text has no such token."""

    previous: float | None
    first: float | None
    repeated: float | None  # other copies of the same token
    induction: float | None = None  # the token after an earlier copy
    following: float | None = None  # these two only in an encoder
    last: float | None = None


@dataclass(frozen=True)
class LayerHeads:
    layer: int
    kind: str
    matrix: int | None  # this layer's index in the attention array; None if it has no matrix
    heads: list[HeadScores]
    note: str | None  # why there is no matrix


@dataclass(frozen=True)
class HeadsResult:
    model: str
    tokens: list[str]
    layers: list[LayerHeads]
    uniform: HeadScores  # the control: a head that spreads its attention evenly
    next: list[NextToken]  # in an encoder, the guesses for the text's one blank, if it has one
    looks_ahead: bool = False
    ends: list[int] = field(default_factory=list)  # where in the text each token ends
    closing: int = 0  # how many tokens were added after the text, as [SEP] is


@dataclass(frozen=True)
class Habit:
    name: str
    target: str
    looks: str
    """Where such a head looks, in everyday words."""
    is_parking: bool = False
    """Whether heads do this when they have nothing to fetch. Any other habit then counts first."""
    needs_later: bool = False


HABITS: dict[Pattern, Habit] = {
    "previous": Habit("previous token", "the token just before", "one word back"),
    "first": Habit("first token", "the first token", "at the start", is_parking=True),
    "repeated": Habit("same token", "other copies of the same token", "for repeats"),
    "induction": Habit(
        "induction", "the token that came next last time", "at what came next last time"
    ),
    "following": Habit("next token", "the next token", "one word ahead", needs_later=True),
    "last": Habit("last token", "the last token", "at the end", is_parking=True, needs_later=True),
}


@dataclass(frozen=True)
class RankedHead:
    layer: int
    head: int
    score: float


def patterns_of(result: HeadsResult) -> list[Pattern]:
    return [name for name, habit in HABITS.items() if result.looks_ahead or not habit.needs_later]


def scores_of(result: HeadsResult) -> dict[Head, HeadScores]:
    return {(layer.layer, at): own for layer in result.layers for at, own in enumerate(layer.heads)}


def ranked_by(result: HeadsResult, pattern: Pattern) -> list[RankedHead]:
    """The heads that follow it most come first. There are none if the text cannot show it."""
    scores = ((head, getattr(own, pattern)) for head, own in scores_of(result).items())
    ranked = (RankedHead(*head, score) for head, score in scores if score is not None)
    return sorted(ranked, key=lambda scored: -scored.score)


def habit_of(own: HeadScores, uniform: HeadScores) -> Pattern | None:
    """What a head is named after, on this text."""
    leads = _leads(own, uniform)
    strong = (pattern for pattern, lead in leads.items() if lead >= NAMED_FROM)
    return max(
        strong, key=lambda pattern: (not HABITS[pattern].is_parking, leads[pattern]), default=None
    )


def head_finding(result: HeadsResult, layer: int, head: int | None) -> str:
    """Without a head, of the layer's mean."""
    heads = result.layers[layer].heads
    own = _mean(heads) if head is None else heads[head]
    if not (leads := _leads(own, result.uniform)):
        return "A single token has nothing to look at but itself. Type a few more words."
    habit = habit_of(own, result.uniform)
    pattern = habit or max(leads, key=leads.__getitem__)
    who = "The average head in this layer" if head is None else "This head"
    paid, even = (getattr(scores, pattern) for scores in (own, result.uniform))
    return (
        f"{who} {'looks' if habit else 'has no strong habit here. It looks'} "
        f"{HABITS[pattern].looks} with {paid:.0%} of its attention, where an even share "
        f"would average {even:.0%}."
    )


def _mean(heads: list[HeadScores]) -> HeadScores:
    shown = (pattern for pattern in HABITS if getattr(heads[0], pattern) is not None)
    return replace(
        heads[0], **{pattern: fmean(getattr(own, pattern) for own in heads) for pattern in shown}
    )


def _leads(own: HeadScores, uniform: HeadScores) -> dict[Pattern, float]:
    shown = (pattern for pattern in HABITS if getattr(own, pattern) is not None)
    return {pattern: getattr(own, pattern) - getattr(uniform, pattern) for pattern in shown}
