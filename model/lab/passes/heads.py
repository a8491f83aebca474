"""Every head's attention on one text, and what kind of token each head favours."""

from __future__ import annotations

from functools import partial

import numpy as np

from ...arrays import Floats
from ...errors import blaming
from ..results.heads import HeadMaps, HeadScores, HeadsResult, LayerHeads
from ..running.late_imports import torch
from ..running.models import LabModel
from ..running.tokens import blanks_in, encode_text, next_tokens
from ..tokenizing.spelling import BLANKS


def head_maps(model: LabModel, text: str) -> HeadMaps:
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
        return [it / queries if queries else None for it in sums]

    by_head = zip(*(shares(others & it) for it in patterns.values()), strict=True)
    return [HeadScores(**dict(zip(patterns, its, strict=True))) for its in by_head]
