"""One head out of many, picked to be looked at, and what one token sees through all of them."""

from bisect import bisect_left
from dataclasses import dataclass

from ...errors import blaming
from ...results.findings import quoted
from ..tokenizing.spelling import BLANKS
from .habits import Pattern, RankedHead, habit_of, of_head, patterns_of, ranked_by, scores_of
from .head_names import head_named, name_of
from .heads import HeadMaps, HeadsResult

RANKED = 5
NEED_LATER_WORDS = {"it", "he", "she", "they"}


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


def title_of(layer: int, head: int | None) -> str:
    return f"Layer {layer}, {'mean of its heads' if head is None else f'head {head}'}"


@blaming("head")
def open_head(maps: HeadMaps, name: str = "", position: int | None = None) -> OpenedHead:
    """The head "layer.head", or the mean of a "layer".

    By default it is the head that attends most to the previous token.
    """
    scores, heads = maps.scores, scores_of(maps.scores)
    ranked = {pattern: ranked_by(scores, pattern)[:RANKED] for pattern in patterns_of(scores)}
    usual = [(it.layer, it.head) for it in ranked["previous"]]
    head: int | None
    if name in {str(layer) for layer, _ in heads}:
        layer, head = int(name), None
    else:
        layer, head = head_named(name, heads) if name else next(iter(usual or heads))
    weights = maps.of_layer(layer)
    habits = {name_of(head): habit_of(own, scores.uniform) for head, own in heads.items()}
    return OpenedHead(
        finding=of_head(scores, layer, head),
        layer=layer,
        head=head or 0,
        weights=(weights.mean(0) if head is None else weights[head]).round(4).tolist(),
        ranked=ranked,
        all_heads=scores,
        habits={name: habit for name, habit in habits.items() if habit},
        sight=_sight(maps, position),
        is_mean=head is None,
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


def of_sight(sight: Sight, title: str) -> str:
    word, later = quoted(sight.tokens[sight.position]), f"{sight.later:.0%}"
    return (
        f"In {title}, {word} sees both ways: on average its heads pay {later} of their attention "
        "to the words after it. A next-word model pays them nothing."
    )
