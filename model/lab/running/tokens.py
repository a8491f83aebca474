"""Text to tokens, and tokens back to something a person can read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...errors import InputError, blaming
from ..files.catalogue import LACKS
from ..guesses import Candidate, Guess, NextToken
from ..limits import CANDIDATE_TOKEN_LIMIT, TOKEN_LIMIT, check_length
from ..tokenizing.spelling import (
    BLANK,
    BLANKS,
    STRAY_BYTES,
    Span,
    check_characters,
    numbered,
    spelt,
)
from .late_imports import torch
from .models import ANCHOR, LabModel

NEXT_TOKENS = 10
BYTES_IN_A_CHARACTER = 4


@dataclass(frozen=True)
class Encoded:
    text: str
    ids: list[int]
    tokens: list[str]
    spans: list[Span]  # in the text; empty for a token that the tokenizer added
    typed: range  # the positions of all but those


def encode(model: LabModel, text: str) -> Encoded:
    """The text's tokens, however many, among those that the model expects around a text.

    A next-word model gets no closing token, since the text is to go on.
    """
    found = _tokenize(model, text, add_special_tokens=True)
    ids, added = found["input_ids"], found["special_tokens_mask"]
    first = added.index(0) if 0 in added else len(ids)
    typed = range(first, first + added.count(0))
    spans = found["offset_mapping"][typed.start : typed.stop]
    before, after = ids[:first], ids[typed.stop :] if model.looks_ahead else []
    own, unknown = ids[typed.start : typed.stop], model.tokenizer.unk_token
    tokens = [
        f"{piece} (unknown)" if name == unknown and unknown not in piece else piece
        for piece, name in zip(spelt(text, spans), _names(model, own), strict=True)
    ]
    return Encoded(
        text,
        [*before, *own, *after],
        [*_names(model, before), *tokens, *_names(model, after)],
        [*[(0, 0)] * len(before), *spans, *[(len(text), len(text))] * len(after)],
        typed,
    )


def encode_text(model: LabModel, text: str, limit: int = TOKEN_LIMIT) -> Encoded:
    """For a model of either kind. It is refused if it has no tokens or too many: nothing is cut."""
    limit = min(limit, model.context)
    check_length(text, limit)
    if model.looks_ahead:
        text = BLANKS.sub(model.tokenizer.mask_token, text)
    encoded = encode(model, text)
    if not encoded.typed:
        raise InputError(f"{model.name} reads nothing in this text. Type a few words.")
    if len(encoded.ids) > limit:
        raise InputError(
            f"The text has {len(encoded.ids):,} tokens, and the limit here is {limit:,}."
        )
    return encoded


def encode_prompt(model: LabModel, text: str, limit: int = TOKEN_LIMIT) -> Encoded:
    """The same, for a text that is to be carried on."""
    if model.looks_ahead:
        raise InputError(f"{model.name} {LACKS['next word']}")
    return encode_text(model, text, limit)


def closing_tokens(model: LabModel) -> set[int]:
    """Each of a model's files may name none, one or several, and they need not agree."""
    closing: set[int] = set()
    for source in (model.network.generation_config, model.config, model.tokenizer):
        if (named := getattr(source, "eos_token_id", None)) is not None:
            closing.update(named if isinstance(named, list) else [named])
    return closing


def blanks_in(model: LabModel, text: Encoded) -> list[int]:
    mask = model.tokenizer.mask_token_id if model.looks_ahead else None
    return [place for place, token in enumerate(text.ids) if token == mask]


def guessing_position(model: LabModel, text: Encoded) -> int:
    """Where the model gives its answer: at an encoder's one blank, or else at the last token."""
    if not model.looks_ahead:
        return len(text.ids) - 1
    if len(blanks := blanks_in(model, text)) != 1:
        raise InputError(
            f"This model fills in a blank. Write {BLANK} or ___ in place of one word; "
            f"the text has {len(blanks) or 'none'}."
        )
    return blanks[0]


def encode_word(model: LabModel, word: str) -> Encoded:
    """A word's tokens in running text, that is, with a leading space."""
    text = f"{ANCHOR} {word}"
    anchor, joined = (_tokenize(model, part, add_special_tokens=False) for part in (ANCHOR, text))
    start = shared_length(anchor["input_ids"], joined["input_ids"])
    ids, tokens = joined["input_ids"][start:], spelt(text, joined["offset_mapping"])[start:]
    return Encoded(word, ids, tokens, [], range(len(ids)))


def _tokenize(model: LabModel, text: str, *, add_special_tokens: bool) -> Any:
    check_characters(text)
    with model.lock:
        found = model.tokenizer(
            text,
            add_special_tokens=add_special_tokens,
            return_offsets_mapping=True,
            return_special_tokens_mask=True,
            verbose=False,
        )
    if "offset_mapping" not in found:
        raise InputError(f"The tokenizer of {model.name} cannot say where its tokens lie.")
    return found


def _names(model: LabModel, ids: list[int]) -> list[str]:
    with model.lock:
        return list(model.tokenizer.convert_ids_to_tokens(ids))


@dataclass(frozen=True)
class Candidates:
    """The two answers that a prediction is scored on."""

    first: Encoded
    second: Encoded

    def shown(self) -> list[Candidate]:
        return [Candidate(word.text, word.tokens) for word in (self.first, self.second)]

    def refusal(self) -> str | None:
        """Why their first tokens cannot be compared, if they cannot."""
        if self.first.ids[0] != self.second.ids[0]:
            return None
        return (
            f"“{self.first.text}” and “{self.second.text}” begin with the same token, "
            f"“{self.first.tokens[0]}”, so the model's next guess cannot tell them apart."
        )

    def contrast(self, scores: torch.Tensor) -> float:
        """log p(first) − log p(second). The softmax's denominator cancels, so logits will do."""
        return float(scores[self.first.ids[0]] - scores[self.second.ids[0]])


def encode_candidates(
    model: LabModel, candidates: Sequence[str], *, by_first_token: bool = True
) -> Candidates:
    if len(candidates) != 2:
        raise InputError("Give exactly two answers to compare.")
    with blaming("first"):
        first = encode_candidate(model, candidates[0])
    with blaming("second"):
        encoded = Candidates(first, encode_candidate(model, candidates[1]))
        if first.ids == encoded.second.ids:
            raise InputError(f"Both answers are the same, “{first.text}”. Give two that differ.")
        if by_first_token and (refusal := encoded.refusal()):
            raise InputError(refusal)
    return encoded


def encode_candidate(model: LabModel, candidate: str) -> Encoded:
    if not candidate.strip():
        raise InputError("Give exactly two answers to compare, and leave neither empty.")
    word = encode_word(model, " ".join(candidate.split()))
    if not 0 < len(word.ids) <= CANDIDATE_TOKEN_LIMIT:
        raise InputError(f"An answer must have 1 to {CANDIDATE_TOKEN_LIMIT} tokens.")
    return word


def next_tokens(model: LabModel, logits: torch.Tensor, count: int = NEXT_TOKENS) -> list[NextToken]:
    return [NextToken(guess.text, guess.probability) for guess in guesses(model, logits, count)]


def guesses(model: LabModel, logits: torch.Tensor, count: int = NEXT_TOKENS) -> list[Guess]:
    top = logits.softmax(-1).topk(count)
    return [
        Guess(token, token_text(model, token), probability)
        for token, probability in zip(top.indices.tolist(), top.values.tolist(), strict=True)
    ]


def token_text(model: LabModel, token: int) -> str:
    """A token on its own. One that is only part of a character shows its bytes."""
    with model.lock:
        piece = model.tokenizer.convert_ids_to_tokens(token)
    if piece is None:  # tables are often padded beyond the vocabulary
        return f"(unused token {token})"
    if "\ufffd" not in (text := _decoded(model, [token])):
        return text
    from transformers.convert_slow_tokenizer import bytes_to_unicode

    byte_of = {letter: byte for byte, letter in bytes_to_unicode().items()}  # type: ignore[no-untyped-call]
    if all(letter in byte_of for letter in piece):
        piece = bytes(byte_of[letter] for letter in piece).decode(errors="backslashreplace")
    return f"{piece}{STRAY_BYTES}".replace("\ufffd", "\\ufffd")


def token_texts(model: LabModel, tokens: Sequence[int]) -> list[str]:
    """Tokens in a row, where several may make up one character."""
    texts: list[str] = []
    while (start := len(texts)) < len(tokens):
        runs = (tokens[start : start + size] for size in range(1, BYTES_IN_A_CHARACTER + 1))
        whole = next((run for run in runs if "\ufffd" not in _decoded(model, run)), [])
        if len(whole) > 1:
            texts += numbered([_decoded(model, whole)] * len(whole))
        else:
            texts.append(token_text(model, tokens[start]))
    return texts


def _decoded(model: LabModel, tokens: Sequence[int]) -> str:
    with model.lock:
        text: str = model.tokenizer.decode(
            [*model.anchor, *tokens], clean_up_tokenization_spaces=False
        )
    return text.removeprefix(ANCHOR)


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    """How many tokens two sequences share at their start."""
    differing = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
