"""Every head's attention on one text, and one head picked out to be looked at."""

import base64
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from ...arrays import Floats
from ...errors import blaming
from ...questions import Parameter, Values, typed
from ...results.findings import quoted
from ..examples import HEADS_TEXTS, TITLES, WHOLE_MODEL_PROMPTS
from ..files.catalogue import DEFAULT_ENCODER, DEFAULT_MODEL
from ..habits import (
    HeadScores,
    HeadsResult,
    LayerHeads,
    Pattern,
    RankedHead,
    habit_of,
    head_finding,
    patterns_of,
    ranked_by,
    scores_of,
)
from ..head_names import head_named, name_of
from ..questions import BOTH_FAMILIES, LabQuestion
from ..running.late_imports import torch
from ..running.models import LabModel
from ..running.tokens import blanks_in, encode_text, next_tokens
from ..tokenizing.spelling import BLANKS

RANKED = 5
NEED_LATER_WORDS = {"it", "he", "she", "they"}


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
        size, heads = len(self.scores.tokens), max(len(layer.heads) for layer in self.scores.layers)
        return np.frombuffer(base64.b64decode(self.packed), "<f2").reshape(-1, heads, size, size)

    def of_layer(self, layer: int) -> Floats:
        """(head, query, key)"""
        weights: Floats = self.weights[self.scores.layers[layer].matrix].astype(float)
        return weights


@dataclass(frozen=True)
class Sight:
    """What one token attends to, over all heads."""

    tokens: list[str]
    position: int
    strongest: list[float]  # for each token, the most that any head pays it
    later: float  # the mean share that goes to the later tokens of the text as typed
    looks_ahead: bool


@dataclass(frozen=True)
class OpenedHead:
    finding: str
    layer: int
    head: int
    weights: list[list[float]]
    ranked: dict[Pattern, list[RankedHead]]
    all_heads: HeadsResult
    habits: dict[str, Pattern]  # by head, for those that have earned a name
    sight: Sight
    is_mean: bool  # whether this is the mean of the layer's heads, from `head` 0 on

    @property
    def name(self) -> str:
        return str(self.layer) if self.is_mean else name_of((self.layer, self.head))

    @property
    def title(self) -> str:
        return title_of(self.layer, None if self.is_mean else self.head)


def head_maps(model: LabModel, text: str) -> HeadMaps:
    """Every head's scores, one head's weights, and the likeliest next tokens."""
    return HeadMaps.of(*run_heads(model, text))


def run_heads(model: LabModel, text: str) -> tuple[HeadsResult, Floats]:
    """The scores, and the weights as (matrix, head, query, key). See `LayerHeads.matrix`."""
    with blaming("text"):
        prompt = encode_text(model, text)
    only_last = {} if model.looks_ahead else {"logits_to_keep": 1, "use_cache": False}
    with model.running() as network:
        output = network(model.tensor([prompt.ids]), output_attentions=True, **only_last)
    matrices = model.matrices(output)
    weights = torch.cat(list(matrices.values())).cpu().numpy()
    places = {layer: place for place, layer in enumerate(matrices)}
    scored = partial(score_heads, ids=prompt.ids, looks_ahead=model.looks_ahead)

    layers = []
    for layer, kind in enumerate(model.layer_types):
        if layer in places:
            scores = scored(weights[places[layer]])
            layers.append(LayerHeads(layer, kind, places[layer], scores, None))
        else:
            note = f"Layer {layer} is a {kind.replace('_', ' ')} layer: it forms no matrix."
            layers.append(LayerHeads(layer, kind, None, [], note))

    size, blanks = len(prompt.ids), blanks_in(model, prompt)
    allowed = np.ones((size, size)) if model.looks_ahead else np.tri(size)
    (uniform,) = scored((allowed / allowed.sum(axis=1, keepdims=True))[None])
    guessing = blanks if model.looks_ahead else [-1]
    result = HeadsResult(
        model=model.name,
        tokens=prompt.tokens,
        layers=layers,
        uniform=uniform,
        next=next_tokens(model, output.logits[0, guessing[0]]) if len(guessing) == 1 else [],
        looks_ahead=model.looks_ahead,
        ends=[_as_typed(model, text, end) for _, end in prompt.spans],
        closing=size - prompt.typed.stop,
    )
    return result, weights


def _as_typed(model: LabModel, text: str, offset: int) -> int:
    """An encoder reads its own mask token for each blank, which moves the characters after it."""
    for blank in BLANKS.finditer(text) if model.looks_ahead else ():
        if offset > blank.start():
            offset += len(blank[0]) - len(model.tokenizer.mask_token)
    return offset


def score_heads(weights: Floats, ids: list[int], looks_ahead: bool = False) -> list[HeadScores]:
    """Score each (query, key) matrix of `weights` on each pattern."""
    query, key = np.indices((len(ids), len(ids)))
    tokens = np.array(ids)
    # Only other tokens count: a first token may have no choice but to attend to itself.
    others = key != query if looks_ahead else key < query
    patterns = {
        "previous": key == query - 1,
        "first": key == 0,
        "repeated": tokens[query] == tokens[key],
        "induction": (tokens[query] == tokens[key - 1]) & (key > 0) & (key < query),
        "following": key == query + 1,
        "last": key == len(ids) - 1,
    }

    def shares(pattern: np.ndarray) -> list[float | None]:
        queries = int(pattern.any(axis=1).sum())
        sums = weights[:, pattern].sum(axis=1).tolist()
        return [total / queries if queries else None for total in sums]

    by_head = zip(*(shares(others & pattern) for pattern in patterns.values()), strict=True)
    return [HeadScores(**dict(zip(patterns, scores, strict=True))) for scores in by_head]


def title_of(layer: int, head: int | None) -> str:
    return f"Layer {layer}, {'average of its heads' if head is None else f'head {head}'}"


@blaming("head")
def open_head(maps: HeadMaps, head: str = "", position: int | None = None) -> OpenedHead:
    """The head "layer.head", or the mean of a "layer".

    By default it is the head that attends most to the previous token.
    """
    scores, heads = maps.scores, scores_of(maps.scores)
    ranked = {pattern: ranked_by(scores, pattern)[:RANKED] for pattern in patterns_of(scores)}
    usual = [(best.layer, best.head) for best in ranked["previous"]]
    number: int | None
    if head in {str(layer) for layer, _ in heads}:
        layer, number = int(head), None
    else:
        layer, number = head_named(head, heads) if head else next(iter(usual or heads))
    weights = maps.of_layer(layer)
    habits = {name_of(each): habit_of(own, scores.uniform) for each, own in heads.items()}
    return OpenedHead(
        finding=head_finding(scores, layer, number),
        layer=layer,
        head=number or 0,
        weights=(weights.mean(0) if number is None else weights[number]).round(4).tolist(),
        ranked=ranked,
        all_heads=scores,
        habits={name: habit for name, habit in habits.items() if habit},
        sight=_sight(maps, position),
        is_mean=number is None,
    )


def same_sight(sight: Sight, seen_in: HeadsResult, other: HeadMaps) -> Sight:
    """From the same word, in another model. It may cut the text differently."""
    return _sight(other, bisect_left(other.scores.ends, seen_in.ends[sight.position]))


def _position(scores: HeadsResult, asked: int | None) -> int:
    """By default the last token, which sees most, unless all see everything."""
    if asked is not None:
        return min(max(asked, 0), len(scores.tokens) - 1)
    if not scores.looks_ahead:
        return len(scores.tokens) - 1
    words = enumerate(token.strip().lower() for token in scores.tokens)
    telling = (at for at, word in words if word in NEED_LATER_WORDS or BLANKS.fullmatch(word))
    return next(telling, len(scores.tokens) // 2)


def _sight(maps: HeadMaps, asked: int | None) -> Sight:
    scores = maps.scores
    position = _position(scores, asked)
    rows = maps.weights[:, :, position].astype(float)  # (matrix, head, key)
    later = rows[..., position + 1 : len(scores.tokens) - scores.closing].sum(-1).mean()
    strongest = rows.max((0, 1)).round(4).tolist()
    return Sight(scores.tokens, position, strongest, float(later), scores.looks_ahead)


def sight_finding(sight: Sight, title: str) -> str:
    word, later = quoted(sight.tokens[sight.position]), f"{sight.later:.0%}"
    return (
        f"In {title}, {word} can look both ways, and on average {later} of its attention goes to "
        "the words after it. A model that writes cannot see those at all."
    )


def _stored(model: str) -> list[Values]:
    """The Transformer page links here with its examples."""
    own = HEADS_TEXTS if model in (DEFAULT_MODEL, DEFAULT_ENCODER) else ()
    linked = WHOLE_MODEL_PROMPTS if model in BOTH_FAMILIES else ()
    return [{"text": text} for text in dict.fromkeys([*own, *linked])]


TEXT = typed("text", HEADS_TEXTS[0])
_HEAD = "As layer.head, such as `4.11`. A layer alone gives its heads' mean."
_POSITION = "The token that is read out, counted from 0."
HEADS = LabQuestion(
    "heads",
    head_maps,
    (
        TEXT,
        Parameter("head", str, "", _HEAD, stale_after=("model",)),
        Parameter("position", int, None, _POSITION, stale_after=("model", "text")),
    ),
    needs=None,
    text="text",
    present=open_head,
    finding=lambda opened: opened.finding,
    examples={TITLES[text]: {"text": text} for text in HEADS_TEXTS},
    stored_for=(*BOTH_FAMILIES, DEFAULT_ENCODER),
    stored=_stored,
    methods=("GET",),
)
