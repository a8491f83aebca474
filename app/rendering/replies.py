"""A model's reply as words, each with the probability that the model gave it."""

import math
import re
from dataclasses import dataclass
from itertools import accumulate

from ...model.lab.chat.marking import WORD
from ...model.lab.chat.replies import Reply
from ...model.lab.tokenizing.spelling import in_running_text

_PIECE = re.compile(rf"(\s*)({WORD.pattern}|[^\w\s]+)")


@dataclass(frozen=True)
class ReplyWord:
    before: str
    """The white space before it. Blank lines become one line break, to keep a reply short."""
    text: str
    probability: float
    """The product of the probabilities of the tokens that spell it."""


def reply_words(reply: Reply) -> list[ReplyWord]:
    added = in_running_text([token.text for token in reply.tokens])
    # A token that only finishes a character adds nothing, and so belongs with the one before it.
    spans = [
        (end - (len(text) or 1), end)
        for text, end in zip(added, accumulate(map(len, added)), strict=True)
    ]

    def probability(start: int, end: int) -> float:
        tokens = zip(reply.tokens, spans, strict=True)
        return math.prod(
            token.probability for token, own in tokens if own[0] < end and start < own[1]
        )

    return [
        ReplyWord(re.sub(r"\s*\n\s*", "\n", piece[1]), piece[2], probability(*piece.span(2)))
        for piece in _PIECE.finditer(reply.text)
    ]
