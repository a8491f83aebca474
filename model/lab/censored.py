"""A lab model's answer as it is shown: the same figures, with stand-ins for offensive words.

What the person typed is left as it is. A word is censored whole, however it is cut into tokens.
"""

import re
from collections.abc import Sequence
from dataclasses import fields, is_dataclass, replace
from functools import lru_cache
from itertools import accumulate
from typing import Any, TypeVar

from ..text.censoring import CENSORED, offensive_spans
from .chat.replies import Reply, text_of
from .experiments.copying import InductionResult
from .experiments.layers import FollowedToken
from .experiments.writing import Written
from .guesses import Guess, NextAfter, NextToken
from .tokenizing.spelling import BLANKS, in_running_text, numbered

Part = TypeVar("Part")

CONTEXT_LETTERS = 40
"""Of the text before a token: enough for the word that it finishes, and the word before that."""


def censored_answer(typed: str, answer: Part) -> Part:
    """An encoder's guesses follow the text before its blank, and any other model's the whole."""
    for before in dict.fromkeys([BLANKS.split(typed)[0], typed]):
        answer = _censored(answer, before[-CONTEXT_LETTERS:])
    return answer


def _censored(part: Any, before: str) -> Any:
    """Finds the model's guesses in any kind of answer. `before` is the text that they follow."""
    match part:
        case Guess() | FollowedToken():
            return replace(part, text=_guess(before, part.text))
        case NextToken():
            return replace(part, token=_guess(before, part.token))
        case NextAfter():
            return replace(part, guesses=_censored(part.guesses, part.text[-CONTEXT_LETTERS:]))
        case Written():
            return _censored_writing(part)
        case Reply():
            names = _in_sequence(part.prompt, [token.text for token in part.tokens])
            tokens = [replace(own, text=text) for own, text in zip(part.tokens, names, strict=True)]
            return replace(part, text=text_of(tokens), tokens=tokens)
        case InductionResult():
            return replace(part, tokens=_in_sequence("", part.tokens))
        case list([first, *_]) if is_dataclass(first):
            return [_censored(item, before) for item in part]
        case _ if is_dataclass(part) and not isinstance(part, type):
            inner = {field.name: getattr(part, field.name) for field in fields(part)}
            shown = {name: _censored(value, before) for name, value in inner.items()}
            return part if shown == inner else replace(part, **shown)
    return part


def _censored_writing(written: Written) -> Written:
    text = "".join(in_running_text(written.prompt))
    names = [token.text for token in written.tokens]
    tokens = []
    for token, shown, added in zip(
        written.tokens, _in_sequence(text, names), in_running_text(names), strict=True
    ):
        before = text[-CONTEXT_LETTERS:]
        candidates = [
            replace(rival, text=_guess(before, shown if rival.id == token.id else rival.text))
            for rival in token.candidates
        ]
        tokens.append(replace(token, text=shown, candidates=candidates))
        text += added
    return replace(written, tokens=tokens)


@lru_cache(20_000)  # a page of 200 tokens has a thousand rivals, and is asked for again and again
def _guess(before: str, token: str) -> str:
    """A guess is censored if it is offensive alone, or if it would finish an offensive word."""
    finishes_one = any(end > len(before) for _, end in offensive_spans(before + token))
    return _stand_in(token) if finishes_one or offensive_spans(token) else token


def _in_sequence(before: str, tokens: Sequence[str]) -> list[str]:
    """The tokens of one offensive word become numbered parts of one stand-in."""
    added, shown = in_running_text(tokens), list(tokens)
    edges = list(accumulate(map(len, added), initial=len(before)))
    for start, end in offensive_spans(before + "".join(added)):
        places = [at for at in range(len(tokens)) if edges[at] < end and start < edges[at + 1]]
        if places:
            parts = numbered([_stand_in(tokens[places[0]])] * len(places))
            for at, part in zip(places, parts, strict=True):
                shown[at] = part
    return shown


def _stand_in(token: str) -> str:
    return re.sub(r"\S.*", CENSORED, token, count=1, flags=re.DOTALL)
