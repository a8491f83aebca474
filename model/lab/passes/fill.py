"""Fill in the blank: an encoder's guesses, with and without the words that follow."""

from ...errors import InputError, blaming
from ..files.catalogue import LACKS
from ..results.layers import FillResult
from ..running.models import LabModel
from ..running.tokens import encode_text, guesses, guessing_position


def fill_blank(model: LabModel, text: str) -> FillResult:
    """The likeliest tokens for the text's one [MASK]."""
    with blaming("model"):
        if not model.looks_ahead:
            raise InputError(f"{model.name} {LACKS['blank']}")
    with blaming("text"):
        encoded = encode_text(model, text)
        blank = guessing_position(model, encoded)
    later = [place for place in encoded.typed if place > blank]
    seen = [int(place not in later) for place in range(len(encoded.ids))]
    with model.running() as network:
        both_ways, one_way = network(
            model.tensor([encoded.ids] * 2), attention_mask=model.tensor([[1] * len(seen), seen])
        ).logits[:, blank]
    top = guesses(model, both_ways)
    return FillResult(
        model=model.name,
        tokens=encoded.tokens,
        position=blank,
        later=later,
        top=top,
        without_later=guesses(model, one_way),
        best_without_later=float(one_way.softmax(-1)[top[0].id]),
    )
