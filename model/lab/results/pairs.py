"""Two prompts that differ in one deciding word, near the question or far from it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .guesses import Candidate

CHOICE = re.compile(r"\[([^\[\]/]*)/([^\[\]/]*)\]")


def choices_in(text: str) -> list[list[str]]:
    """The two words of each `[big/small]`."""
    return [[word.strip() for word in choice] for choice in CHOICE.findall(text)]


@dataclass(frozen=True)
class Pair:
    """Two prompts that differ in a deciding word, written once: "it was too [big/small]"."""

    sentence: str
    question: str
    candidates: list[str]  # the first is expected with the first word, the second with the second
    answer_start: str = "The"
    name: str = ""
    source: str = ""

    @property
    def choices(self) -> list[list[str]]:
        """The sentence's choice of words, and then any different ones that the question has."""
        found: dict[str, list[str]] = {}
        for choice in choices_in(self.sentence) + choices_in(self.question):
            found.setdefault("/".join(choice).casefold(), choice)
        return list(found.values())

    @property
    def sides(self) -> list[str]:
        """A name for each of the two prompts: all the words that set it apart from the other."""
        return [" and ".join(words) for words in zip(*self.choices, strict=True)]


@dataclass(frozen=True)
class PairScore:
    contrasts: list[float]  # log p(first candidate) − log p(second), for each prompt
    swing: float
    right: bool  # the first candidate wins after the first prompt, the second after the second

    @property
    def halves_right(self) -> tuple[bool, bool]:
        return self.contrasts[0] > 0, self.contrasts[1] < 0


@dataclass(frozen=True)
class PositionDifference:
    """The largest difference between the two prompts at one place, over all layers.

    A place is a token, or a stretch of words that the prompts cut into unequally many tokens.
    """

    attention: float
    state: float  # relative to the largest number in that layer's state
    texts: list[str] = field(default_factory=list)  # what each prompt has there


@dataclass(frozen=True)
class PairResult:
    model: str
    pair: Pair
    deciding_words: list[str]
    prompts: list[str]
    tokens: list[list[str]]
    candidates: list[Candidate]
    first_token: PairScore | None
    refusal: str | None  # why `first_token` is None
    whole: PairScore
    deciding_position: int  # the first position at which the prompts' tokens differ
    differences: list[PositionDifference]

    @property
    def deciding_place(self) -> int | None:
        """The first of the `differences` at which the prompts read differently."""
        return next((at for at, it in enumerate(self.differences) if len({*it.texts}) > 1), None)


@dataclass(frozen=True)
class ScoreboardRow:
    pair: Pair
    first_token: PairScore | None
    whole: PairScore


@dataclass(frozen=True)
class Scoreboard:
    model: str
    rows: list[ScoreboardRow]
    planned: int
    scored: int  # rows so far with a first-token score, which `right` and `right_way` count
    right: int
    right_way: int  # swings above 0
    whole_right: int
    chance: float = 0.25  # two coin flips
    right_way_chance: float = 0.5


@dataclass(frozen=True)
class DistancePoint:
    filler_words: int
    tokens: int  # of the longer prompt
    contrasts: list[float]
    swing: float
    right: bool


@dataclass(frozen=True)
class DistanceResult:
    model: str
    pair: Pair
    context: int
    planned: list[int]  # filler lengths, in words
    points: list[DistancePoint]
    words_in_filler: list[str]  # candidates or deciding words for which the filler is not neutral


def pair_verdict(score: PairScore, candidates: Sequence[str]) -> str:
    first, second = (candidates[contrast <= 0] for contrast in score.contrasts)
    if score.right:
        return "gets both halves right"
    return f"says “{first}” both times" if first == second else "gets both halves wrong"


def of_pairs(results: Sequence[PairResult], titles: Mapping[str, str]) -> str:
    first, second = results[0].deciding_words
    said: list[str] = []
    earlier = None
    for model, it in {it.model: it for it in results}.items():
        verdict = pair_verdict(it.first_token or it.whole, [each.text for each in it.candidates])
        said.append(
            f"so does {titles[model]}" if verdict == earlier else f"{titles[model]} {verdict}"
        )
        earlier = verdict
    return (
        f"When “{first}” becomes “{second}”, the answer should flip: {', and '.join(said)}."
        + _of_other_choices(results[0].pair)
    )


def of_distance(result: DistanceResult) -> str:
    points = result.points
    if not points:
        return "How far does the deciding word reach?"
    return (
        f"With up to {points[-1].filler_words:,} words before the question, the model gets the "
        f"pair right at {sum(point.right for point in points)} of {len(points)} distances. "
        f"Chance is one in four.{_of_other_choices(result.pair)}"
    )


def _of_other_choices(pair: Pair) -> str:
    (first, second), *others = pair.choices
    changes = " and ".join(f"from “{before}” to “{after}”" for before, after in others)
    return changes and (
        f" The question changes too, {changes}, so this does not show what “{first}” and "
        f"“{second}” do by themselves."
    )
