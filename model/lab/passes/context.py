"""One word in several sentences: how its vector comes to depend on the words around it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from ...errors import InputError, blaming
from ..limits import SENTENCE_TOKEN_LIMIT, check_sentences
from ..results.layers import ContextResult
from ..running.late_imports import torch
from ..running.models import LabModel
from ..running.tokens import Encoded, encode_text
from ..steps import Steps, run_to_end
from ..tokenizing.spelling import span_of


def run_context(model: LabModel, word: str, sentences: Sequence[str]) -> ContextResult:
    """The cosines between the word's states in each pair of sentences, after each layer."""
    return run_to_end(context_steps(model, word, sentences))


def context_steps(model: LabModel, word: str, sentences: Sequence[str]) -> Steps[ContextResult]:
    check_sentences(word, sentences)
    with blaming("sentences"):
        texts = [encode_text(model, it, SENTENCE_TOKEN_LIMIT) for it in sentences]
        places = [_tokens_of(word, text) for text in texts]
    own: list[torch.Tensor] = []
    others: list[torch.Tensor] = []
    for text, its in zip(texts, places, strict=True):
        with model.running() as network:
            output = network.base_model(
                model.tensor([text.ids]), output_hidden_states=True, use_cache=False
            )
        states = torch.cat(output.hidden_states).cpu().double()  # (layer, position, width)
        directions = torch.nn.functional.normalize(states, dim=-1)
        own.append(directions[:, its[-1]])
        others.append(directions[:, [place for place in text.typed if place not in its]])
        yield None
    words = torch.stack(own, dim=1)  # (layer, sentence, width)
    unrelated = torch.cat([(a @ b.mT).flatten(1) for a, b in combinations(others, 2)], dim=1)
    yield ContextResult(
        model=model.name,
        word=word.strip(),
        tokens=[text.tokens for text in texts],
        positions=[its[-1] for its in places],
        cosines=(words @ words.mT).clamp(-1, 1).tolist(),
        baseline=[float(it.mean()) if len(it) else None for it in unrelated],
    )


def _tokens_of(word: str, text: Encoded) -> list[int]:
    start, end = span_of(word, text.text)
    places = [at for at in text.typed if text.spans[at][0] < end and text.spans[at][1] > start]
    if not places:
        raise InputError(f"This model reads nothing in “{word}”.")
    return places
