"""Text to tokens, and tokens back to something a person can read."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from transformers.convert_slow_tokenizer import bytes_to_unicode

from ..errors import InputError, blaming
from .models import LabModel
from .results import Candidate, NextToken

TOKEN_LIMIT = 128
CANDIDATE_TOKEN_LIMIT = 16
NEXT_TOKENS = 10
# Some tokenizers treat the start of a text specially, so words are read after this one.
ANCHOR = "a"
BYTE_OF_LETTER = {letter: byte for byte, letter in bytes_to_unicode().items()}  # type: ignore[no-untyped-call]


@dataclass(frozen=True)
class Encoded:
    text: str
    ids: list[int]
    tokens: list[str]


def encode(model: LabModel, text: str) -> Encoded:
    """Exactly the tokens of the text: no start token, and no limit on their number."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError("The text has a broken character. Type it again.") from None
    with model.lock:
        found = model.tokenizer(
            text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
    if "offset_mapping" not in found:
        raise InputError(f"The tokenizer of {model.name} cannot say where its tokens lie.")
    return Encoded(text, found["input_ids"], _readable(text, found["offset_mapping"]))


def encode_prompt(model: LabModel, text: str, limit: int = TOKEN_LIMIT) -> Encoded:
    """The text's tokens, refused if there are none or too many. Nothing is cut."""
    encoded = encode(model, text)
    if not text.strip() or not encoded.ids:
        raise InputError("The text is empty. Type a few words.")
    limit = min(limit, model.context)
    if len(encoded.ids) > limit:
        raise InputError(
            f"The text has {len(encoded.ids):,} tokens, and the limit here is {limit:,}."
        )
    return encoded


def encode_word(model: LabModel, word: str) -> Encoded:
    """A word's tokens in running text, that is, with a leading space."""
    anchor, joined = encode(model, ANCHOR), encode(model, f"{ANCHOR} {word}")
    start = shared_length(anchor.ids, joined.ids)
    return Encoded(word, joined.ids[start:], joined.tokens[start:])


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
            f"“{self.first.tokens[0]}”, so first-token scoring cannot tell them apart."
        )

    def contrast(self, scores: torch.Tensor) -> float:
        """log p(first) − log p(second). The softmax's denominator cancels, so logits will do."""
        return float(scores[self.first.ids[0]] - scores[self.second.ids[0]])


def encode_candidates(
    model: LabModel, candidates: Sequence[str], *, by_first_token: bool = True
) -> Candidates:
    if len(candidates) != 2:
        raise InputError("Give exactly two candidates.")
    with blaming("first"):
        first = _encode_candidate(model, candidates[0])
    with blaming("second"):
        encoded = Candidates(first, _encode_candidate(model, candidates[1]))
        if first.ids == encoded.second.ids:
            raise InputError(f"Both candidates are the same, “{first.text}”. Give two that differ.")
        if by_first_token and (refusal := encoded.refusal()):
            raise InputError(refusal)
    return encoded


def _encode_candidate(model: LabModel, candidate: str) -> Encoded:
    if not candidate.strip():
        raise InputError("Give exactly two candidates, neither of them empty.")
    word = encode_word(model, " ".join(candidate.split()))
    if not 0 < len(word.ids) <= CANDIDATE_TOKEN_LIMIT:
        raise InputError(f"A candidate must have 1 to {CANDIDATE_TOKEN_LIMIT} tokens.")
    return word


def next_tokens(model: LabModel, logits: torch.Tensor) -> list[NextToken]:
    top = logits.softmax(-1).topk(NEXT_TOKENS)
    return [
        NextToken(token_text(model, token), probability)
        for token, probability in zip(top.indices.tolist(), top.values.tolist(), strict=True)
    ]


def token_text(model: LabModel, token: int) -> str:
    """A token on its own. One that is only part of a character shows its bytes."""
    anchor = encode(model, ANCHOR).ids
    with model.lock:
        piece = model.tokenizer.convert_ids_to_tokens(token)
        if piece is None:  # tables are often padded beyond the vocabulary
            return f"(unused token {token})"
        text: str = model.tokenizer.decode([*anchor, token], clean_up_tokenization_spaces=False)
    if "\ufffd" not in text:
        return text.removeprefix(ANCHOR)
    if all(letter in BYTE_OF_LETTER for letter in piece):
        piece = bytes(BYTE_OF_LETTER[letter] for letter in piece).decode(errors="backslashreplace")
    return f"{piece} (part of a character)".replace("\ufffd", "\\ufffd")


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    """How many tokens two sequences share at their start."""
    differing = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _readable(text: str, spans: Sequence[tuple[int, int]]) -> list[str]:
    """Each token's stretch of the text. Tokens that share a character are numbered as parts."""
    groups: list[list[str]] = []
    covered = 0
    for start, end in spans:
        if start < covered:
            groups[-1].append(text[start:end])
        else:
            groups.append([text[covered:end]])  # some tokenizers leave spaces out of their spans
        covered = max(covered, end)
    return [
        piece if len(group) == 1 else f"{piece} ({part}/{len(group)})"
        for group in groups
        for part, piece in enumerate(group, start=1)
    ]
