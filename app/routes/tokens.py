"""The Tokens page: how GPT-2 cuts a text, how it makes one word's tokens, and how others cut it."""

from functools import partial

from fastapi import APIRouter, Response

from ...model.errors import InputError, blaming
from ...model.lab.tokenizing.cutting import Cutting
from ...model.lab.tokenizing.merging import BYTE_LIMIT, Merging, Word, merge_steps, words_in
from ...model.lab.tokenizing.other_tokenizers import (
    TokenizerComparison,
    compare_tokenizers,
    tokenizer_files,
)
from ...model.text.user_input import MAX_CHARACTERS
from ..rendering.page import Page
from ..rendering.responses import Context
from ..services import Served
from ..views import site
from .questions import question_page
from .showing import shows

router = APIRouter(prefix="/api/tokens", tags=["Write"])


@router.get("/merges")
def merges(text: str) -> Merging:
    """GPT-2's merges on a word, from its bytes to its tokens. It needs no model."""
    return merge_steps(text)


@router.get("/models")
def tokenizers(services: Served, text: str) -> TokenizerComparison:
    """How GPT-2 and each downloaded model cut a text into tokens."""
    return compare_tokenizers(text, tokenizer_files(services.lab.models))


@shows(site.TOKENS)
def tokens_page(page: Page) -> Response:
    def show(
        result: Cutting, text: str, token: int | None, stage: int | None, models: bool
    ) -> Context:
        word = _chosen_word(text, token)
        merging = merge_steps(word.text) if word.fits else None
        comparison = None
        # The whole page waits to be asked, since loading a large tokenizer takes a second.
        if models if page.whole else page.shows("models"):
            files = page.cache.watch(partial(tokenizer_files, page.services.lab.models))
            comparison = compare_tokenizers(text, files)
        return {
            "word": word,
            "opened": word.tokens.start if token is None else token,
            "merging": merging,
            "stage": _merges_done(len(merging.merges), stage) if merging else None,
            "byte_limit": BYTE_LIMIT,
            "comparison": comparison,
        }

    known = len(page.chosen.corpus.vocabulary)
    return question_page(page, show, known=known, limit=MAX_CHARACTERS)


@blaming("token")
def _chosen_word(text: str, token: int | None) -> Word:
    """That of the tapped token, or else the one that takes the most tokens."""
    words = words_in(text)
    if token is None:
        return max(words, key=lambda word: (word.fits, len(word.tokens), len(word.text)))
    for word in words:
        if token in word.tokens:
            return word
    raise InputError(f"This text has tokens from 0 to {words[-1].tokens[-1]}, but no {token}.")


@blaming("stage")
def _merges_done(merges: int, stage: int | None) -> int:
    if stage is not None and not 0 <= stage <= merges:
        raise InputError(f"This word has steps from 0 to {merges}, but no step {stage}.")
    return merges if stage is None else stage
