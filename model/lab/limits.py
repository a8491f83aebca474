"""How much the lab takes. What is plainly too much is refused here, before any model is loaded."""

from collections.abc import Collection, Sequence

from ..errors import InputError, blaming
from ..network.sampling import MOST_DRAWS, check_drawing
from .tokenizing.spelling import span_of

TOKEN_LIMIT = 128
WRITING_TOKEN_LIMIT = 256
ORDER_TOKEN_LIMIT = 64  # the text is run 18 times
ABLATION_TOKEN_LIMIT = 48  # the text is run once for each head
SENTENCE_TOKEN_LIMIT = 48
SENTENCE_LIMIT = 8
CANDIDATE_TOKEN_LIMIT = 16
SWITCHED_OFF_LIMIT = 64
CHARACTERS_PER_TOKEN = 32  # eight times what prose has


def check_length(text: str, limit: int) -> None:
    """With any tokenizer a word is at least one token, so counting words needs none."""
    if not text.strip():
        raise InputError("The text is empty. Type a few words.")
    if len(text) > (most := limit * CHARACTERS_PER_TOKEN):
        raise InputError(
            f"The text has {len(text):,} characters, and the limit here is {limit:,} tokens "
            f"in {most:,} characters."
        )
    if (words := len(text.split())) > limit:
        raise InputError(
            f"The text has at least {words:,} tokens, and the limit here is {limit:,}."
        )


def check_sentences(word: str, sentences: Sequence[str]) -> None:
    with blaming("word"):
        check_length(word, CANDIDATE_TOKEN_LIMIT)
    with blaming("sentences"):
        if not 2 <= len(sentences) <= SENTENCE_LIMIT:
            raise InputError(f"Give 2 to {SENTENCE_LIMIT} sentences; there are {len(sentences):,}.")
        for sentence in sentences:
            check_length(sentence, SENTENCE_TOKEN_LIMIT)
            span_of(word, sentence)


@blaming("off")
def check_switched_off(heads: Collection[str]) -> None:
    if len(heads) > SWITCHED_OFF_LIMIT:
        raise InputError(
            f"Up to {SWITCHED_OFF_LIMIT} heads can be off at once, not {len(heads):,}."
        )


def check_writing(tokens: int, temperature: float, seed: int, kept: Sequence[int]) -> None:
    check_drawing(tokens, "tokens", temperature, seed)
    if len(kept) > MOST_DRAWS:
        with blaming("kept"):
            raise InputError(f"At most {MOST_DRAWS} tokens can be kept, not {len(kept):,}.")
