"""A model's reply as words, each with the probability that the model gave it."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate

from ...model.lab.chat.marking import WORD
from ...model.lab.chat.replies import Reply
from ...model.lab.tokenizing.spelling import in_running_text

_PIECE = re.compile(rf"(\s*)({WORD.pattern}|[^\w\s]+)")
_EXCERPT_WORDS = 12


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


def excerpt(reply: Reply, names: Collection[str], wanted: str | None) -> range:
    """The places of the words that lead up to the `wanted` name, or else to the first name.

    Only the wanted name is worth starting in the middle of a sentence for.
    """
    words = [word.text for word in reply_words(reply)]
    named = [at for at, word in enumerate(words) if word == wanted] or [
        at for at, word in enumerate(words[:_EXCERPT_WORDS]) if word in names
    ]
    if not named:
        return range(min(len(words), _EXCERPT_WORDS))
    last = named[0]
    start = max(last + 1 - _EXCERPT_WORDS, 0)
    while start and not WORD.fullmatch(words[start]):
        start += 1
    # A full stop that ends the reply is shorter than the dots that would stand for it.
    return range(start, len(words) if len(words) - last == 2 else last + 1)
