"""Every head's attention on one text, and what kind of token each head favours."""

import numpy as np
import torch

from ..arrays import Floats
from ..errors import blaming
from .models import LabModel
from .results import HeadMaps, HeadScores, HeadsResult, LayerHeads
from .tokens import encode_prompt, next_tokens


def head_maps(model: LabModel, text: str) -> HeadMaps:
    return HeadMaps.of(*run_heads(model, text))


def run_heads(model: LabModel, text: str) -> tuple[HeadsResult, Floats]:
    """The scores, and the weights as (matrix, head, query, key). See `LayerHeads.matrix`."""
    with blaming("text"):
        prompt = encode_prompt(model, text)
    with model.running() as network:
        output = network(
            model.tensor([prompt.ids]), output_attentions=True, use_cache=False, logits_to_keep=1
        )
    matrices = model.matrices(output)
    weights = torch.cat(list(matrices.values())).cpu().numpy()
    places = {layer: place for place, layer in enumerate(matrices)}

    layers = []
    for layer, kind in enumerate(model.layer_types):
        if layer in places:
            scores = score_heads(weights[places[layer]], prompt.ids)
            layers.append(LayerHeads(layer, kind, places[layer], scores, None))
        else:
            note = f"Layer {layer} is a {kind.replace('_', ' ')} layer: it forms no matrix."
            layers.append(LayerHeads(layer, kind, None, [], note))

    allowed = np.tri(len(prompt.ids))
    (uniform,) = score_heads((allowed / allowed.sum(axis=1, keepdims=True))[None], prompt.ids)
    predictions = next_tokens(model, output.logits[0, -1])
    return HeadsResult(model.name, prompt.tokens, layers, uniform, predictions), weights


def score_heads(weights: Floats, ids: list[int]) -> list[HeadScores]:
    """Score each (query, key) matrix of `weights` on three patterns."""
    query, key = np.indices((len(ids), len(ids)))
    tokens = np.array(ids)
    # Only earlier tokens count: the first token has no choice but to attend to itself.
    earlier = key < query
    patterns = (key == query - 1, earlier & (key == 0), earlier & (tokens[query] == tokens[key]))

    def share(head: Floats, pattern: np.ndarray) -> float | None:
        queries = int(pattern.any(axis=1).sum())
        return float(head[pattern].sum()) / queries if queries else None

    return [HeadScores(*(share(head, pattern) for pattern in patterns)) for head in weights]
