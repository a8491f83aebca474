"""The answer as it forms, a word's meanings, and a filled blank.

Each list of layers starts with the embeddings.
"""

from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from ...results.findings import quoted
from ...results.numbers import fixed, probability
from .guesses import Candidate, Guess

CLEAR_GAP = 0.02
"""Between mean cosines."""


@dataclass(frozen=True)
class LayerGuesses:
    top: list[Guess]


@dataclass(frozen=True)
class FollowedToken:
    """A token's place among the guesses after each layer. Rank 1 is the best guess."""

    id: int
    text: str
    ranks: list[int]
    probabilities: list[float]
    shuffled_ranks: list[int] | None  # the control: the median over shuffles, if the prompt has any


@dataclass(frozen=True)
class LayersResult:
    model: str
    tokens: list[str]
    position: int  # where the guess is made
    vocabulary: int
    layers: list[LayerGuesses]
    followed: list[FollowedToken]
    """The word asked for, or else the final guess. Then other guesses, and the prompt's tokens."""
    word: Candidate | None  # only its first token is followed
    shuffles: int

    def following(self, word: str) -> FollowedToken | None:
        """A word in running text has a space before it."""
        if self.word or not word:
            return self.followed[0]
        return next((it for it in self.followed if it.text == f" {word}"), None)

    def choose(self, word: str, token: int | None) -> FollowedToken:
        """The followed token with that id, or else that word, or else the first."""
        by_id = next((it for it in self.followed if it.id == token), None)
        return by_id or self.following(word) or self.followed[0]


@dataclass(frozen=True)
class ContextResult:
    model: str
    word: str
    tokens: list[list[str]]
    positions: list[int]  # of the word's last token, in each sentence
    cosines: list[list[list[float]]]  # [layer][sentence][sentence], uncentred
    baseline: list[float | None]  # the control: other tokens, each with those of other sentences


@dataclass(frozen=True)
class Meanings:
    """A word's mean cosines by layer, when its sentences are sorted into two meanings."""

    within: list[float] | None  # None if each meaning has one sentence
    across: list[float]
    widest: int  # the layer at which the meanings lie furthest apart
    context: ContextResult

    @classmethod
    def of(cls, context: ContextResult, in_first: int) -> "Meanings":
        """The first `in_first` sentences have one meaning, and the rest the other."""
        pairs = list(combinations(range(len(context.tokens)), 2))

        def mean(same: bool) -> list[float]:
            chosen = [(i, j) for i, j in pairs if ((i < in_first) == (j < in_first)) == same]
            return [fmean(layer[i][j] for i, j in chosen) for layer in context.cosines if chosen]

        within, across = mean(True), mean(False)
        gaps = [own - other for own, other in zip(within or [1] * len(across), across, strict=True)]
        return cls(within or None, across, gaps.index(max(gaps)), context)


@dataclass(frozen=True)
class FillResult:
    model: str
    tokens: list[str]
    position: int
    later: list[int]  # the positions of the typed tokens after the blank
    top: list[Guess]
    without_later: list[Guess]  # the control: the same, with those hidden
    best_without_later: float  # the probability of `top[0]` in the control


def after(layers: int) -> str:
    return f"after {layers} layer{'s' * (layers > 1)}" if layers else "in the embeddings"


def layers_until_it_leads(token: FollowedToken) -> int:
    return max((at + 1 for at, rank in enumerate(token.ranks) if rank > 1), default=0)


def meanings_part(meanings: Meanings) -> bool:
    at, within = meanings.widest, meanings.within
    return within is not None and within[at] - meanings.across[at] >= CLEAR_GAP


def of_layers(result: LayersResult, token: FollowedToken) -> str:
    ranks, word = token.ranks, quoted(token.text)
    start = f"{word} starts at rank {ranks[0]:,}"
    if ranks[-1] == 1:
        since = layers_until_it_leads(token)
        story = f"{word} is the best guess from start to end."
        if since:
            story = (
                f"{start}, and takes the lead for good after {since} of {len(ranks) - 1} layers."
            )
    else:
        winner = quoted(result.layers[-1].top[0].text)
        leads = f", leads {after(ranks.index(1))}," if 1 in ranks[1:] and ranks[0] > 1 else ""
        story = f"{start}{leads} and ends at rank {ranks[-1]:,}; the model says {winner}."
    if token.shuffled_ranks is None:
        return story
    return f"{story} With the words shuffled, it ends at rank {token.shuffled_ranks[-1]:,}."


def of_meanings(meanings: Meanings) -> str:
    at, word = meanings.widest, f"“{meanings.context.word}”"
    across, baseline = meanings.across[at], meanings.context.baseline[at]
    control = "" if baseline is None else f" Other words score {fixed(baseline)}."
    if meanings.within is None:
        return (
            f"The two vectors of {word} start {fixed(meanings.across[0])} alike, and are least "
            f"alike {after(at)}: {fixed(across)}.{control}"
        )
    within = meanings.within[at]
    parts = "part" if meanings_part(meanings) else "do not clearly part"
    return (
        f"The two meanings of {word} {parts}: {after(at)} its vectors are {fixed(within)} alike "
        f"within a meaning, and {fixed(across)} across the two.{control}"
    )


def of_fill(result: FillResult) -> str:
    best, blind = result.top[0], result.without_later[0]
    fills = f"The model fills the blank with {quoted(best.text)} ({probability(best.probability)})."
    if not result.later:
        return f"{fills} Nothing follows the blank, so there is nothing to hide."
    odds = probability(result.best_without_later)
    if best.id == blind.id:
        return f"{fills} With what follows the blank hidden, it still does ({odds})."
    return (
        f"{fills} With what follows the blank hidden, it gives that {odds}, "
        f"and says {quoted(blind.text)}."
    )
