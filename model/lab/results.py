"""What the lab's experiments return: plain values that survive a trip through JSON.

A token is a readable string with its leading space. Where one character takes several tokens,
each shows the character and its part, as in "猫 (1/3)". Layers, heads and positions count from 0.
Contrasts, swings and effects are in nats.
"""

import base64
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..errors import NotFoundError, blaming
from ..text.tokens import normalise, words_of
from ..vectors.measures import Chance


@dataclass(frozen=True)
class NextToken:
    token: str
    probability: float


@dataclass(frozen=True)
class Guess:
    id: int
    text: str
    probability: float


@dataclass(frozen=True)
class Candidate:
    text: str  # without its leading space
    tokens: list[str]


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
class HeadMaps:
    """Every head's scores with its matrix, packed small enough to store and to pass around."""

    scores: HeadsResult
    packed: str = field(repr=False)

    @classmethod
    def of(cls, scores: HeadsResult, weights: Floats) -> "HeadMaps":
        return cls(scores, base64.b64encode(weights.astype("<f2").tobytes()).decode())

    @cached_property
    def weights(self) -> Floats:
        """(matrix, head, query, key)"""
        size, heads = len(self.scores.tokens), max(len(it.heads) for it in self.scores.layers)
        return np.frombuffer(base64.b64decode(self.packed), "<f2").reshape(-1, heads, size, size)

    def of_layer(self, layer: int) -> Floats:
        """(head, query, key)"""
        weights: Floats = self.weights[self.scores.layers[layer].matrix].astype(float)
        return weights


@dataclass(frozen=True)
class Pair:
    """Two prompts that differ in a deciding word, written once: "it was too [big/small]"."""

    sentence: str
    question: str
    candidates: list[str]  # the first is expected with the first word, the second with the second
    answer_start: str = "The"
    name: str = ""
    source: str = ""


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
class MaskCheck:
    """With all but the last token hidden, the prediction's total variation distance from ..."""

    from_alone: float  # ... that token run alone at the same position
    from_intact: float  # ... the intact prompt


@dataclass(frozen=True)
class KnockoutResult:
    model: str
    tokens: list[str]
    candidates: list[Candidate]
    contrast: float
    attention_mean: list[float]  # these three: one for each token but the last
    attention_max: list[float]
    effect: list[float]
    rho: float | None  # of attention_mean and the effect's size; None under three values
    rho_max: float | None
    rho_chance: float | None  # unrelated rankings stay within ± this, about 19 times in 20
    mask_check: MaskCheck
    attention_layers: list[int]  # the layers that have a matrix
    packed: bool
    own_attention: float  # the last token's mean to itself; with attention_mean it sums to 1


@dataclass(frozen=True)
class Prediction:
    contrast: float
    next: list[NextToken]


@dataclass(frozen=True)
class HidingResult:
    model: str
    tokens: list[str]
    hidden: list[int]
    before: Prediction
    after: Prediction
    mask_check: MaskCheck


@dataclass(frozen=True)
class OnAndOff:
    with_positions: float
    without_positions: float


@dataclass(frozen=True)
class LayerOrder:
    """At the last position: a gap is the largest change of any number under any shuffle,
    and a scale is the largest number before shuffling."""

    layer: int
    attention_gap: OnAndOff
    attention_scale: OnAndOff
    block_gap: OnAndOff
    block_scale: OnAndOff


@dataclass(frozen=True)
class OrderResult:
    model: str
    tokens: list[str]
    shuffles: list[list[int]]  # each lists the original positions in their new order
    first_attention_gap: OnAndOff
    first_attention_scale: OnAndOff
    layers: list[LayerOrder]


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


@dataclass(frozen=True)
class MeasuredTable:
    neighbours: float
    probe: float
    variance: float  # the share of it on the map's two axes
    x: list[float]
    y: list[float]
    nearest: list[list[int]]  # for each word, the places of its nearest words, nearest first
    cosines: list[list[float]]


@dataclass(frozen=True)
class ClassesResult:
    model: str
    words: list[str]  # the measured words that the model reads as one token
    classes: list[str]
    left_out: int
    width: int
    chance: Chance
    tables: dict[str, MeasuredTable]  # "pretrained", and its control, "random"
    small_model_neighbours: float  # `reference`, on the same words
    small_model_probe: float

    @blaming("word")
    def place_of(self, typed: str) -> int:
        word = " ".join(words_of(normalise(typed[:100])))
        if word not in self.words:
            raise NotFoundError(
                f"“{typed.strip()[:40]}” is not among these {len(self.words):,} words.",
                get_close_matches(word, self.words) or self.words[20:24],
            )
        return self.words.index(word)


@dataclass(frozen=True)
class LayerAnatomy:
    """Counts are of weight matrices, without biases or norms. None if the config does not say."""

    layer: int
    kind: str  # a key of `anatomy.LAYER_KINDS`, or "unknown"
    declared: str  # the config's own word for it
    attention: int | None
    feed_forward: int | None
    feed_forward_active: int | None  # what one token passes through; less with experts


@dataclass(frozen=True)
class Anatomy:
    model_type: str
    width: int
    context: int | None
    layers: list[LayerAnatomy]
    attention: int | None  # sums over the layers; None if any layer's count is
    feed_forward: int | None
    feed_forward_active: int | None
    embedding: int | None
    unknown_layer_types: list[str]
    notes: list[str]


@dataclass(frozen=True)
class PathRow:
    layer_type: str
    path_formula: str
    path: int  # steps between the two ends of the text
    work_formula: str
    work: int  # multiplications in one layer, up to a constant
    sequential: int  # steps that must wait for one another
