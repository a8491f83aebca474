"""A text's tokens as a person can read them. It needs no model, only where each token lies."""

import re
from collections.abc import Sequence
from textwrap import shorten

from ...errors import InputError

Span = tuple[int, int]

STRAY_BYTES = " (part of a character)"
NUMBERED = re.compile(r"(.*) \((\d+)/\d+\)", re.DOTALL)
"""A token as `numbered` writes it: the text that it shares with others, and which part it is."""
BLANK = "[MASK]"
BLANKS = re.compile(r"\[mask\]|<mask>|_{3,}", re.IGNORECASE)


def check_characters(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError("The text has a broken character. Type it again.") from None


def with_blank(text: str, mask_token: str) -> str:
    """An encoder expects a whole sentence: without the full stop, it would guess that."""
    return text if BLANKS.search(text) or mask_token in text else f"{text.rstrip()} {BLANK}."


def span_of(word: str, sentence: str) -> Span:
    """Where the word first stands on its own, in any case."""
    if found := re.search(rf"(?<!\w){re.escape(word.strip())}(?!\w)", sentence, re.IGNORECASE):
        return found.span()
    raise InputError(
        f"“{shorten(sentence, 60, placeholder=' …')}” lacks the word “{word.strip()}”."
    )


def spelt(text: str, spans: Sequence[Span]) -> list[str]:
    """Each token's stretch of the text. Tokens that share a character are numbered as parts."""
    groups: list[list[str]] = []
    covered = 0
    for start, end in spans:
        if start < covered:
            groups[-1].append(text[start:end])
        else:
            groups.append([text[covered:end]])  # some tokenizers leave spaces out of their spans
        covered = max(covered, end)
    return [piece for group in groups for piece in numbered(group)]


def numbered(parts: Sequence[str]) -> list[str]:
    if len(parts) == 1:
        return list(parts)
    return [f"{piece} ({part}/{len(parts)})" for part, piece in enumerate(parts, start=1)]


def in_running_text(tokens: Sequence[str]) -> list[str]:
    """What each token adds to the text. A character of several tokens appears with the first."""
    added, before = [], ""
    for token in tokens:
        part = NUMBERED.fullmatch(token)
        text = part[1] if part else token
        if part and part[2] != "1":  # it begins inside the character that the last one ended in
            added.append("" if text == before else text[1:])
        else:
            added.append("" if token.endswith(STRAY_BYTES) else text)
        before = text
    return added
