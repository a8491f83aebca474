"""How the tokenizers of the downloaded models cut a text. It reads only their tokenizer.json."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from ..files.catalogue import ListedModel
from ..files.model_files import TOKENIZER, local_folder
from .cutting import CutToken, check_text
from .shipped_tokenizer import gpt2_tokenizer
from .spelling import spelt

if TYPE_CHECKING:
    from tokenizers import Tokenizer

SHIPPED_TITLE = "GPT-2"
_loading = Lock()  # a large tokenizer takes 270 MB, so two requests must not both load it


@dataclass(frozen=True)
class TokenizerFile:
    title: str
    """Of its model."""
    path: Path
    version: tuple[int, int]


@dataclass(frozen=True)
class TokenizerCut:
    models: list[str]
    """The titles of those that have the same list of tokens, and cut the text alike."""
    vocabulary: int
    tokens: list[CutToken]
    """Without any that a model adds around a text."""


@dataclass(frozen=True)
class TokenizerComparison:
    tokenizers: list[TokenizerCut]
    """The first is GPT-2's, which needs no download."""
    unreadable: list[str]
    """The titles of the models whose tokenizer is damaged."""


def tokenizer_files(models: Iterable[ListedModel]) -> list[TokenizerFile]:
    """Those that are on this machine. The list changes whenever one of them does."""
    files = []
    for model in models:
        if folder := local_folder(model.name):
            with suppress(OSError):
                status = (path := folder / TOKENIZER).stat()
                files.append(TokenizerFile(model.title, path, (status.st_size, status.st_mtime_ns)))
    return files


def compare_tokenizers(text: str, files: Iterable[TokenizerFile]) -> TokenizerComparison:
    check_text(text)
    cuts: dict[object, TokenizerCut] = {}

    def add(title: str, tokenizer: "Tokenizer") -> None:
        tokens = _cut(tokenizer, text)
        key = (_list_hash(tokenizer), *(token.id for token in tokens))
        cut = cuts.setdefault(key, TokenizerCut([], tokenizer.get_vocab_size(), tokens))
        if title not in cut.models:
            cut.models.append(title)

    add(SHIPPED_TITLE, gpt2_tokenizer())
    unreadable = []
    for file in files:
        try:
            with _loading:
                tokenizer = _load(file.path.read_bytes())
            add(file.title, tokenizer)
        except Exception:  # the library has no narrower kind of error
            unreadable.append(file.title)
    return TokenizerComparison(list(cuts.values()), unreadable)


@lru_cache(16)  # by content, since several models come with the very same file
def _load(content: bytes) -> "Tokenizer":
    from tokenizers import Tokenizer

    tokenizer: Tokenizer = Tokenizer.from_buffer(content)
    # A file may ask for any of these, which would cut the text short, or add tokens to it.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.post_processor = None
    return tokenizer


@lru_cache(17)
def _list_hash(tokenizer: "Tokenizer") -> int:
    return hash(tuple(map(tokenizer.id_to_token, range(tokenizer.get_vocab_size()))))


def _cut(tokenizer: "Tokenizer", text: str) -> list[CutToken]:
    found = tokenizer.encode(text)
    unknown = getattr(tokenizer.model, "unk_token", None) or "<unk>"
    unknown_id = tokenizer.token_to_id(unknown)
    return [
        CutToken(id, f"{piece} (unknown)" if id == unknown_id and unknown not in piece else piece)
        for id, piece in zip(found.ids, spelt(text, found.offsets), strict=True)
    ]
