"""GPT-2's tokenizer, made from its list of merges, which ships. It needs no model and no torch."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from ...storage.shipped import read_shipped

if TYPE_CHECKING:
    from tokenizers import Tokenizer

RECORD = "tokenizers/gpt2"
END_OF_TEXT = "<|endoftext|>"


@dataclass(frozen=True)
class Merges:
    lines: str
    """The two tokens that each merge joins, with a space between, in the order they were learnt."""


def gpt2_merges() -> list[tuple[str, str]]:
    lines = read_shipped(RECORD, Merges).lines.split("\n")
    return [(first, second) for first, second in map(str.split, lines)]


@cache
def gpt2_tokenizer() -> "Tokenizer":
    from tokenizers import Tokenizer, models, pre_tokenizers

    merges = gpt2_merges()
    # The ids follow from the order: the 256 bytes, then one token for each merge.
    tokens = [*sorted(pre_tokenizers.ByteLevel.alphabet()), *map("".join, merges)]
    tokenizer = Tokenizer(models.BPE({token: id for id, token in enumerate(tokens)}, merges))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.add_special_tokens([END_OF_TEXT])
    return tokenizer
