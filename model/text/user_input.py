"""What people type: a word to look up, or a sentence for the model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from ..errors import InputError, NotFoundError, blaming
from .censoring import STAND_IN
from .corpus import Corpus
from .labels import LabelSet
from .tokens import MAX_LETTERS, check_accents, is_word, lower_case, normalise, tokenise, words_of
from .word_list import WordList

MAX_CHARACTERS = 2000
MOST_WORDS_HELPED = 4

# Model-written, from words that are common in the shipped novels.
_EXAMPLE_SENTENCES = (
    "She was very happy to see her old friend again",
    "The cat sat because it was tired",
    "He gave the letter to his sister in the morning",
    "It is a great pleasure to walk in the garden",
    "I do not know what you mean",
)
EXAMPLE_STARTS = ("The garden was full of", "The weather was fine and", "The best way to learn is")
_EXAMPLE_WORDS = (
    *("happy", "walked", "sister", "light", "quickly", "emma", "whale"),
    *("dog", "pizza", "teacher", "Monday", "the"),
)


@dataclass(frozen=True)
class Token:
    text: str
    """As typed."""
    word: str
    known: bool
    suggestions: list[str] = field(hash=False)

    @property
    def marked(self) -> str:
        """As a picture names it."""
        return self.text if self.known else f"{self.text} (?)"


@dataclass(frozen=True)
class Sentence:
    tokens: list[Token]
    ids: list[int]
    dropped: list[str]
    """The numbers and punctuation, which the model never sees."""

    @blaming("position")
    def position(self, asked: int | None) -> int:
        """The chosen word's place, counted from 0. By default the last."""
        if asked is not None and not 0 <= asked < len(self.ids):
            raise InputError(f"The position must be from 0 to {len(self.ids) - 1}, not {asked}.")
        return len(self.ids) - 1 if asked is None else asked


@blaming("text")
def read_sentence(text: str, corpus: Corpus, context: int | None) -> Sentence:
    """With no `context`, there may be any number of words."""
    if len(text) > MAX_CHARACTERS:
        words_too = f"{context} words, and " if context else ""
        raise InputError(
            f"That is {len(text):,} characters. "
            f"The limit is {words_too}{MAX_CHARACTERS:,} characters."
        )
    check_accents(text, "That")
    pieces = tokenise(normalise(text))
    typed = [piece for piece in pieces if is_word(piece)]
    dropped = [piece for piece in pieces if not is_word(piece)]
    if not typed:
        said = f" The model reads only letters, so “{' '.join(dropped)[:80]}” was left out."
        raise InputError(f"Type some words.{said if dropped else ''}")
    if context and len(typed) > context:
        raise InputError(f"That is {len(typed)} words, and the model reads {context} at most.")
    _check_letters(max(typed, key=len))

    rows = [corpus.word_list.place(piece) or 0 for piece in typed]
    words = [
        corpus.vocabulary[row] if row else lower_case(piece)
        for piece, row in zip(typed, rows, strict=True)
    ]
    unknown = list(dict.fromkeys(word for word in words if word not in corpus.index))
    near = {word: corpus.word_list.near_spellings(word, 3) for word in unknown[:MOST_WORDS_HELPED]}
    tokens = [
        Token(piece, word, word in corpus.index, near.get(word, []))
        for piece, word in zip(typed, words, strict=True)
    ]
    return Sentence(tokens, rows, dropped)


@blaming("word")
def find_word(typed: str, words: WordList) -> int:
    """The word's row: as written, or else whatever its case and the punctuation around it."""
    shown = typed.strip()
    if not shown:
        raise InputError("Type a word.")
    if (row := row_of(shown, words)) is not None:
        return row
    _check_letters(shown)
    parts = words_of(normalise(shown))
    if len(parts) > 1:
        listed = " and ".join(f"“{word}”" for word in parts)
        reads = f". It reads it as {listed}" if words.first else ""
        known = [word for word in dict.fromkeys(parts) if words.place(word) is not None]
        known[:0] = words.keys_for(shown)[:3]
        raise NotFoundError(
            f"This model does not know “{shown}” as one word{reads}.",
            known or example_words(words),
        )
    near = [*words.near_spellings(parts[0]), *words.completions(parts[0], 3)] if parts else []
    raise NotFoundError(
        f"This model does not know the word “{shown}”.",
        list(dict.fromkeys(near)) or example_words(words),
        [shown],
    )


@dataclass(frozen=True)
class Group:
    ids: list[int]
    missing: list[str]
    """As typed."""


def find_words(typed: str, words: WordList, limit: int) -> Group:
    """Words with spaces or commas between them, each once. At least one must be known."""
    if len(typed) > limit * MAX_LETTERS:
        raise InputError(f"That is {len(typed):,} characters. The limit is {limit} words.")
    pieces = list(dict.fromkeys(_pieces(typed, words)))
    if not pieces:
        raise InputError("Type some words.")
    if len(pieces) > limit:
        raise InputError(f"A list may have {limit} words, and this one has {len(pieces):,}.")
    rows = {piece: row_of(piece, words) for piece in pieces}
    missing = [piece for piece, row in rows.items() if row is None]
    if len(missing) == len(pieces):
        said = f"This model knows none of the words “{' '.join(missing)[:80]}”."
        if len(missing) == 1:
            said = f"This model does not know the word “{missing[0][:80]}”."
        raise NotFoundError(said, words.near_spellings(missing[0], 3), missing)
    return Group(list(dict.fromkeys(row for row in rows.values() if row is not None)), missing)


def _pieces(typed: str, words: WordList) -> Iterator[str]:
    for piece in typed.split():
        # An imported space may have a word with a comma in it, such as 1,000.
        for part in [piece] if piece in words.index else filter(None, re.split("[,;]", piece)):
            # A corpus has only what its model reads, and that is don and t for “don't”.
            read = words_of(normalise(part)) if words.first else []
            yield from read if len(read) > 1 else [part]


def row_of(typed: str, words: WordList) -> int | None:
    if (row := words.place(typed)) is not None:
        return row
    parts = words_of(normalise(typed)) if len(typed) <= MAX_LETTERS else []
    return words.place(parts[0]) if len(parts) == 1 else None


def example_words(words: WordList, labels: LabelSet | None = None) -> list[str]:
    """A few words worth looking at, the measured ones first."""
    pool = words.ids if labels is None else labels.measured
    usual = [word for word in _EXAMPLE_WORDS if words.index.get(word, -1) in pool]
    spread = [words.words[pool[len(pool) * tenth // 20]] for tenth in range(1, 8)]
    return [word for word in dict.fromkeys([*usual, *spread]) if STAND_IN not in word][:7]


@lru_cache(5)
def example_sentences(corpus: Corpus, count: int = 3) -> list[str]:
    """Sentences that have no unknown word: the model-written ones, then the corpus's own."""
    found = [text for text in _EXAMPLE_SENTENCES if set(words_of(text)) <= corpus.index.keys()]
    for start, end in zip(corpus.starts[:5000], corpus.starts[1:], strict=False):
        if len(found) >= count or not corpus.may_be_quoted:
            break
        if 6 <= end - start <= 11 and corpus.ids[start:end].all():
            text = " ".join(corpus.vocabulary[word] for word in corpus.ids[start:end])
            found += [] if STAND_IN in text else [text]
    return found[:count] or [" ".join(corpus.vocabulary[1:7])]


def example_starts(corpus: Corpus) -> list[str]:
    """Beginnings to carry on: the model-written ones, then those of the corpus's own sentences."""
    found = [text for text in EXAMPLE_STARTS if set(words_of(text)) <= corpus.index.keys()]
    found += [" ".join(text.split()[:4]) for text in example_sentences(corpus)]
    return list(dict.fromkeys(found))[: len(EXAMPLE_STARTS)]


def _check_letters(word: str) -> None:
    check_accents(word, "That")
    if len(word) > MAX_LETTERS:
        raise InputError(f"A word may have {MAX_LETTERS} letters, and one here has {len(word):,}.")
