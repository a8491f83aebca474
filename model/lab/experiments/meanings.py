"""One word in several sentences: how its vector comes to depend on the words around it.

Each list of layers starts with the embeddings.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from ...errors import InputError, blaming
from ...questions import Argument, typed
from ...results.numbers import fixed
from ..files.catalogue import DEFAULT_ENCODER, DEFAULT_MODEL
from ..limits import CANDIDATE_TOKEN_LIMIT, check_length
from ..questions import LabQuestion
from ..running.late_imports import torch
from ..running.models import LabModel
from ..running.tokens import Encoded, encode_text
from ..steps import Steps, in_steps
from ..tokenizing.spelling import span_of
from .layers import after

# The word comes last, since a next-word model reads it before it has seen what follows.
TWO_MEANINGS = {
    "bank": (
        (
            "She paid her wages into the bank.",
            "He asked for a loan at the bank.",
            "The thief took the money from the bank.",
        ),
        (
            "The river rose and flooded the bank.",
            "He moored the boat by the muddy bank.",
            "Ducks swam to the grassy bank.",
        ),
    ),
    "bat": (
        ("He hit the ball with his bat.", "The cricketer swung a wooden bat."),
        ("Out of the dark cave flew a bat.", "The moth was eaten by a hungry bat."),
    ),
    "spring": (
        ("After the long winter came spring.", "The lambs are born in early spring."),
        ("The old mattress has a broken spring.", "The clock is driven by a steel spring."),
    ),
}
CLEAR_GAP = 0.02
"""Between mean cosines."""
SENTENCE_LIMIT, SENTENCE_TOKEN_LIMIT = 8, 48


@dataclass(frozen=True)
class ContextResult:
    model: str
    word: str
    tokens: list[list[str]]
    positions: list[int]  # of the word's last token, in each sentence
    cosines: list[list[list[float]]]  # [layer][sentence][sentence], uncentred
    baseline: list[float | None]  # the control: other tokens, each with those of other sentences


@dataclass(frozen=True)
class Meanings:
    """A word's mean cosines by layer, when its sentences are sorted into two meanings."""

    within: list[float] | None  # None if each meaning has one sentence
    across: list[float]
    widest: int  # the layer at which the meanings lie furthest apart
    context: ContextResult

    @classmethod
    def of(cls, context: ContextResult, in_first: int) -> Meanings:
        """The first `in_first` sentences have one meaning, and the rest the other."""
        pairs = list(combinations(range(len(context.tokens)), 2))

        def mean(same: bool) -> list[float]:
            chosen = [(i, j) for i, j in pairs if ((i < in_first) == (j < in_first)) == same]
            return [fmean(layer[i][j] for i, j in chosen) for layer in context.cosines if chosen]

        within, across = mean(True), mean(False)
        gaps = [own - other for own, other in zip(within or [1] * len(across), across, strict=True)]
        return cls(within or None, across, gaps.index(max(gaps)), context)


@in_steps
def run_context(model: LabModel, word: str, sentences: Sequence[str]) -> Steps[ContextResult]:
    """The cosines between one word's vectors in several sentences, after each layer."""
    check_sentences(word, sentences)
    with blaming("sentences"):
        texts = [encode_text(model, sentence, SENTENCE_TOKEN_LIMIT) for sentence in sentences]
        places = [_tokens_of(word, text) for text in texts]
    own: list[torch.Tensor] = []
    others: list[torch.Tensor] = []
    for text, in_word in zip(texts, places, strict=True):
        with model.running() as network:
            output = network.base_model(
                model.tensor([text.ids]), output_hidden_states=True, use_cache=False
            )
        states = torch.cat(output.hidden_states).cpu().double()  # (layer, position, width)
        directions = torch.nn.functional.normalize(states, dim=-1)
        own.append(directions[:, in_word[-1]])
        others.append(directions[:, [place for place in text.typed if place not in in_word]])
        yield None
    words = torch.stack(own, dim=1)  # (layer, sentence, width)
    unrelated = torch.cat([(a @ b.mT).flatten(1) for a, b in combinations(others, 2)], dim=1)
    yield ContextResult(
        model=model.name,
        word=word.strip(),
        tokens=[text.tokens for text in texts],
        positions=[in_word[-1] for in_word in places],
        cosines=(words @ words.mT).clamp(-1, 1).tolist(),
        baseline=[float(cosines.mean()) if len(cosines) else None for cosines in unrelated],
    )


def _tokens_of(word: str, text: Encoded) -> list[int]:
    start, end = span_of(word, text.text)
    places = [at for at in text.typed if text.spans[at][0] < end and text.spans[at][1] > start]
    if not places:
        raise InputError(f"This model reads nothing in “{word}”.")
    return places


def meanings_part(meanings: Meanings) -> bool:
    at, within = meanings.widest, meanings.within
    return within is not None and within[at] - meanings.across[at] >= CLEAR_GAP


def meanings_finding(meanings: Meanings) -> str:
    at, word = meanings.widest, f"“{meanings.context.word}”"
    if meanings.within is None:
        return (
            f"The two uses of {word} are least alike {after(at)}, with a cosine similarity of "
            f"{fixed(meanings.across[at])}."
        )
    if meanings_part(meanings):
        return (
            f"The model tells the two meanings of {word} apart. The same word gets different "
            "numbers, depending on the words around it."
        )
    return f"No layer of the model clearly separates these two meanings of {word}."


def check_sentences(word: str, sentences: Sequence[str]) -> None:
    with blaming("word"):
        check_length(word, CANDIDATE_TOKEN_LIMIT)
    with blaming("sentences"):
        if not 2 <= len(sentences) <= SENTENCE_LIMIT:
            raise InputError(f"Give 2 to {SENTENCE_LIMIT} sentences, not {len(sentences):,}.")
        for sentence in sentences:
            check_length(sentence, SENTENCE_TOKEN_LIMIT)
            span_of(word, sentence)


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _sentences(one: str, another: str) -> list[str]:
    for field, text in {"one": one, "another": another}.items():
        if not lines_of(text):
            with blaming(field):
                raise InputError("Give at least one sentence for each meaning.")
    return lines_of(one) + lines_of(another)


def _in_two_meanings(context: ContextResult, one: str) -> Meanings:
    return Meanings.of(context, len(lines_of(one)))


_EXAMPLES = {
    word: {"word": word, "one": "\n".join(one), "another": "\n".join(another)}
    for word, (one, another) in TWO_MEANINGS.items()
}
_GROUPS = tuple(
    typed(name, _EXAMPLES["bank"][name], "The sentences of one meaning, a line each.")
    for name in ("one", "another")
)
CONTEXT = LabQuestion(
    "context",
    run_context,
    (
        Argument("word", (typed("word", "bank"),), str.strip),
        Argument("sentences", _GROUPS, _sentences, list[str]),
    ),
    needs=None,
    check=check_sentences,
    present=_in_two_meanings,
    finding=meanings_finding,
    examples=_EXAMPLES,
    stored_for=(DEFAULT_MODEL, DEFAULT_ENCODER),
)
