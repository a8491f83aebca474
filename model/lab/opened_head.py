"""One head out of many, picked to be looked at."""

from dataclasses import dataclass

from ..errors import InputError, blaming
from .findings import RankedHead, of_head, ranked_heads
from .results import HeadMaps, HeadsResult


@dataclass(frozen=True)
class OpenedHead:
    finding: str
    layer: int
    head: int
    weights: list[list[float]]
    ranked: dict[str, list[RankedHead]]
    all_heads: HeadsResult

    def position(self, asked: int | None) -> int:
        last = len(self.weights) - 1
        return last if asked is None else min(max(asked, 0), last)


@blaming("head")
def open_head(maps: HeadMaps, name: str = "") -> OpenedHead:
    """The head "layer.head". By default, the one that attends most to the previous token."""
    scores = maps.scores
    heads = {f"{it.layer}.{at}": (it, at) for it in scores.layers for at in range(len(it.heads))}
    ranked = ranked_heads(scores)
    usual = [f"{it.layer}.{it.head}" for it in ranked["previous"]]
    if name and name not in heads:
        raise InputError(f"This model has no head “{name[:20]}”. Write one as layer.head, from 0.")
    layer, head = heads[name or next(iter(usual or heads))]
    weights = maps.weights[layer.matrix, head].astype(float).round(4).tolist()
    return OpenedHead(
        of_head(scores, layer.layer, head), layer.layer, head, weights, ranked, scores
    )
