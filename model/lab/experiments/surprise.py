"""Surprise: the probability that a pretrained model gave to each token of a text."""

import re

from ...errors import InputError, blaming
from ..guesses import NextAfter
from ..limits import TOKEN_LIMIT, check_length
from ..questions import LabQuestion
from ..running.models import LabModel
from ..running.tokens import Encoded, encode_prompt, guesses
from ..surprise.findings import surprise_finding
from ..surprise.inputs import EXAMPLES, INPUTS
from ..surprise.reading import (
    GUESSES,
    ControlledReading,
    Reading,
    ReadToken,
    Surprise,
    another_order,
    reading_of,
)


def measure_surprise(model: LabModel, text: str, other: str = "") -> Surprise:
    """Each token's probability and the text's perplexity, beside the same words shuffled."""
    with blaming("text"):
        first = _with_control(model, text)
    with blaming("other"):
        second = _with_control(model, other) if other.strip() else None
    return Surprise(
        **vars(first), model=model.name, vocabulary=model.config.vocab_size, other=second
    )


def _with_control(model: LabModel, text: str) -> ControlledReading:
    encoded = encode_prompt(model, text)
    if len(encoded.ids) == 1:
        raise InputError(
            "This is a single token, and the model needs one token before it can guess the next. "
            "Type more."
        )
    shuffled, words = None, text.split()
    if order := another_order(words):
        moved = (words[place] for place in order)
        jumble = re.sub(r"\S+", lambda _: next(moved), text)
        # A word that moves to the front can take more tokens, which may go beyond the usual limit.
        shuffled = _read(model, encode_prompt(model, jumble, model.context))
    return ControlledReading(**vars(_read(model, encoded)), shuffled=shuffled)


def _read(model: LabModel, text: Encoded) -> Reading:
    with model.running() as network:
        logits = network(model.tensor([text.ids]), use_cache=False).logits[0]  # (T, V)
    tokens = [ReadToken(text.ids[0], text.tokens[0])]
    for place in range(1, len(text.ids)):
        scores, token = logits[place - 1], text.ids[place]
        # Tokens that share a character overlap, and that character has not been read yet.
        read = min(text.spans[place - 1][1], text.spans[place][0])
        expected = NextAfter(text.text[:read], guesses(model, scores, GUESSES))
        # In float64, since a very unlikely token's probability would be 0 in float32.
        chance = float(scores.cpu().double().softmax(-1)[token])
        tokens.append(ReadToken(token, text.tokens[place], chance, expected))
    return reading_of(tokens)


@blaming("other")
def _check_other(other: str = "") -> None:
    if other.strip():
        check_length(other, TOKEN_LIMIT)


SURPRISE = LabQuestion(
    "surprise",
    measure_surprise,
    INPUTS,
    text="text",
    check=_check_other,
    finding=surprise_finding,
    examples=EXAMPLES,
)
