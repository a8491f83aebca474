"""One gradient step on one prediction, taken on a copy. It is tested equal to autograd's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, softmax, unit_rows
from .sentence_pass import ModelWeights, SentencePass


@dataclass(frozen=True)
class Moment:
    """The chosen position's view. The lists run from the first word to the chosen one."""

    loss: float
    probability: float
    scores: list[float]
    angles: list[float]
    """Between the query and each key, in degrees."""
    weights: list[float]


def before_and_after(
    model: ModelWeights, ids: Sequence[int], target: int, rate: float
) -> tuple[Moment, Moment]:
    before = SentencePass(model, ids)
    logits = before.next_scores(before.stream[-1])
    # The loss's gradient for each word's logit is its probability, less 1 for the word that came.
    d_logits = softmax(logits)
    d_logits[target] -= 1

    # The copy's embedding table has only this sentence's words, since no other row moves.
    words, rows = np.unique(ids, return_inverse=True)
    copy = {**model, "embedding.weight": model["embedding.weight"][words]}
    gradients = _gradients(copy, before, rows.tolist(), d_logits @ model["output.weight"])
    copy |= {name: copy[name] - rate * gradient for name, gradient in gradients.items()}
    after = SentencePass(copy, rows.tolist())
    # The output layer is too large to copy, so its step is applied to the logits. Each of its rows
    # moves by that logit's gradient times the old stream, and each bias by that gradient alone.
    moved = rate * d_logits * (before.stream[-1] @ after.stream[-1] + 1)
    new_logits = after.next_scores(after.stream[-1]) - moved
    return _moment(before, logits, target), _moment(after, new_logits, target)


def _gradients(
    model: ModelWeights, forward: SentencePass, rows: list[int], d_stream: Floats
) -> dict[str, Floats]:
    """Backpropagation from the last word's stream. `d_x` is the loss's gradient for `x`."""
    weights, d_weights = forward.weights[-1], forward.values @ d_stream  # (T,) each
    d_matches = weights * (d_weights - weights @ d_weights) / math.sqrt(len(d_stream))
    d_query = d_matches @ forward.keys  # (D,)
    d_keys, d_values = np.outer(d_matches, forward.queries[-1]), np.outer(weights, d_stream)
    d_held = d_keys @ model["key.weight"] + d_values @ model["value.weight"]  # (T, D)
    d_held[-1] += d_stream + d_query @ model["query.weight"]

    tables = {name: np.zeros_like(model[name]) for name in ("embedding.weight", "position.weight")}
    np.add.at(tables["embedding.weight"], rows, d_held)  # a repeated word moves for each use
    tables["position.weight"][: len(rows)] = d_held
    return tables | {
        "query.weight": np.outer(d_query, forward.held[-1]),
        "key.weight": d_keys.T @ forward.held,
        "value.weight": d_values.T @ forward.held,
    }


def _moment(forward: SentencePass, logits: Floats, target: int) -> Moment:
    below_top = logits - logits.max()
    loss = math.log(np.exp(below_top).sum()) - float(below_top[target])
    cosines = unit_rows(forward.keys) @ unit_rows(forward.queries[-1])
    angles = np.degrees(np.arccos(cosines.clip(-1, 1)))
    scores, weights = forward.scores[-1].tolist(), forward.weights[-1].tolist()
    return Moment(loss, math.exp(-loss), scores, angles.tolist(), weights)
