"""What the experiments on layers return. Each list of layers starts with the embeddings."""

from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from .results import Candidate, Guess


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
