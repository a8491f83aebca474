"""One gradient step on one prediction, taken on a copy. It is tested equal to autograd's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, softmax, unit_rows
from .sentence_pass import SentencePass, Weights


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
    weights: Weights, ids: Sequence[int], target: int, rate: float
) -> tuple[Moment, Moment]:
    before = SentencePass(weights, ids)
    guesses = before.next_scores(before.stream[-1])
    # The loss's slope at each word's score: its probability, less 1 for the word that came.
    error = softmax(guesses)
    error[target] -= 1

    # The copy's word table has only this sentence's words, since no other row moves.
    words, rows = np.unique(ids, return_inverse=True)
    copy = {**weights, "embedding.weight": weights["embedding.weight"][words]}
    slopes = _slopes(copy, before, rows.tolist(), error @ weights["output.weight"])
    after = SentencePass(copy | {it: copy[it] - rate * slopes[it] for it in slopes}, rows.tolist())
    # A row of the output layer moves by its error times the old stream, and its bias by its error.
    moved = rate * error * (before.stream[-1] @ after.stream[-1] + 1)
    new_guesses = after.next_scores(after.stream[-1]) - moved
    return _moment(before, guesses, target), _moment(after, new_guesses, target)


def _slopes(
    weights: Weights, it: SentencePass, rows: list[int], at_stream: Floats
) -> dict[str, Floats]:
    """The loss's gradient for all that comes before the output layer, back from the last word."""
    attention, at_attention = it.weights[-1], it.values @ at_stream  # (T,) each
    at_matches = attention * (at_attention - attention @ at_attention) / math.sqrt(len(at_stream))
    at_query = at_matches @ it.keys  # (D,)
    at_keys, at_values = np.outer(at_matches, it.queries[-1]), np.outer(attention, at_stream)
    at_held = at_keys @ weights["key.weight"] + at_values @ weights["value.weight"]  # (T, D)
    at_held[-1] += at_stream + at_query @ weights["query.weight"]

    tables = {
        name: np.zeros_like(weights[name]) for name in ("embedding.weight", "position.weight")
    }
    np.add.at(tables["embedding.weight"], rows, at_held)  # a repeated word moves for each use
    tables["position.weight"][: len(rows)] = at_held
    return tables | {
        "query.weight": np.outer(at_query, it.held[-1]),
        "key.weight": at_keys.T @ it.held,
        "value.weight": at_values.T @ it.held,
    }


def _moment(it: SentencePass, guesses: Floats, target: int) -> Moment:
    below_top = guesses - guesses.max()
    loss = math.log(np.exp(below_top).sum()) - float(below_top[target])
    cosines = unit_rows(it.keys) @ unit_rows(it.queries[-1])
    angles = np.degrees(np.arccos(cosines.clip(-1, 1)))
    return Moment(
        loss, math.exp(-loss), it.scores[-1].tolist(), angles.tolist(), it.weights[-1].tolist()
    )
