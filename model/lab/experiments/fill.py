"""Fill in the blank: an encoder's guesses, with and without the words that follow."""

from dataclasses import dataclass

from ...errors import InputError, blaming
from ...questions import typed
from ...results.findings import quoted
from ..files.catalogue import DEFAULT_ENCODER, LACKS
from ..guesses import Guess
from ..questions import LabQuestion
from ..running.models import LabModel
from ..running.tokens import encode_text, guesses, guessing_position

FILL_TEXTS = (
    "The [MASK] barked at the postman.",
    "[MASK] is the capital of France.",
    "She put the [MASK] in the oven and baked it for an hour.",
    "The suitcase would not fit in the car because the [MASK] was too small.",
)
_TITLES = ("postman", "France", "oven", "suitcase")
CLOSE = 2 / 3
"""A runner-up with this share of the best guess's probability is named beside it."""


@dataclass(frozen=True)
class FillResult:
    model: str
    tokens: list[str]
    position: int
    later: list[int]  # the positions of the typed tokens after the blank
    top: list[Guess]
    without_later: list[Guess]  # the control: the same, with those hidden
    best_without_later: float  # the probability of `top[0]` in the control


def fill_blank(model: LabModel, text: str) -> FillResult:
    """An encoder's likeliest tokens for the text's one `[MASK]`."""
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


def fill_finding(result: FillResult) -> str:
    (best, *others), blind = result.top, result.without_later[0]
    fills = f"The model fills the blank with {quoted(best.text)}."
    if not result.later:
        return f"{fills} No words follow the blank, so there is nothing to hide."
    if best.id == blind.id:
        return f"{fills} It still does if we hide the words after the blank."
    close = [guess for guess in others[:1] if guess.probability >= CLOSE * best.probability]
    guessed = " or ".join(quoted(guess.text) for guess in (best, *close) if guess.id != blind.id)
    return (
        f"The words after the blank are a clue. With them, the model guesses {guessed}. "
        f"Without them, it guesses {quoted(blind.text)}."
    )


FILL = LabQuestion(
    "fill",
    fill_blank,
    (typed("text", FILL_TEXTS[0]),),
    needs="blank",
    text="text",
    finding=fill_finding,
    examples={title: {"text": text} for title, text in zip(_TITLES, FILL_TEXTS, strict=True)},
    stored_for=(DEFAULT_ENCODER,),
)
