"""What people type: a word to look up, or a sentence for the model."""

from dataclasses import dataclass
from functools import lru_cache

from ..errors import InputError, NotFoundError, blaming
from .corpus import Corpus
from .labels import LabelSet
from .tokens import is_word, normalise, tokenise, words_of

MAX_LETTERS = 40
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
_EXAMPLE_WORDS = ("happy", "walked", "sister", "light", "quickly", "emma", "whale", "the")


@dataclass(frozen=True)
class Token:
    text: str
    """As typed."""
    word: str
    known: bool
    suggestions: list[str]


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
def read_sentence(text: str, corpus: Corpus, context: int) -> Sentence:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"That is {len(text):,} characters. The limit is {context} words, "
            f"and {MAX_CHARACTERS:,} characters."
        )
    pieces = tokenise(normalise(text))
    typed = [piece for piece in pieces if is_word(piece)]
    dropped = [piece for piece in pieces if not is_word(piece)]
    if not typed:
        said = f" The model reads only letters, so “{' '.join(dropped)[:80]}” was left out."
        raise InputError(f"Type some words.{said if dropped else ''}")
    if len(typed) > context:
        raise InputError(f"That is {len(typed)} words, and the model reads {context} at most.")
    _check_letters(max(typed, key=len))

    words = [piece.lower() for piece in typed]
    unknown = list(dict.fromkeys(word for word in words if word not in corpus.index))
    near = {word: corpus.near_spellings(word, 3) for word in unknown[:MOST_WORDS_HELPED]}
    tokens = [
        Token(piece, word, word in corpus.index, near.get(word, []))
        for piece, word in zip(typed, words, strict=True)
    ]
    return Sentence(tokens, [corpus.index.get(word, 0) for word in words], dropped)


@blaming("word")
def find_word(typed: str, corpus: Corpus) -> int:
    """The word's place in the vocabulary, whatever its case and the punctuation around it."""
    shown = typed.strip()
    if not shown:
        raise InputError("Type a word.")
    _check_letters(shown)
    words = words_of(normalise(shown))
    if len(words) == 1 and words[0] in corpus.index:
        return corpus.index[words[0]]
    if len(words) > 1:
        parts = " and ".join(f"“{word}”" for word in words)
        raise NotFoundError(
            f"“{shown}” is not in this vocabulary as one word: the model reads it as {parts}.",
            [word for word in dict.fromkeys(words) if word in corpus.index]
            or example_words(corpus),
        )
    near = [*corpus.near_spellings(words[0]), *corpus.completions(words[0], 3)] if words else []
    raise NotFoundError(
        f"“{shown}” is not in this vocabulary.", list(dict.fromkeys(near)) or example_words(corpus)
    )


def example_words(corpus: Corpus, labels: LabelSet | None = None) -> list[str]:
    """A few words worth looking at, the measured ones first."""
    pool = range(1, len(corpus.vocabulary)) if labels is None else labels.measured
    usual = [word for word in _EXAMPLE_WORDS if corpus.index.get(word) in pool]
    spread = [corpus.vocabulary[pool[len(pool) * tenth // 20]] for tenth in range(1, 8)]
    return list(dict.fromkeys([*usual, *spread]))[:7]


@lru_cache(5)
def example_sentences(corpus: Corpus, count: int = 3) -> list[str]:
    """Sentences that have no unknown word: the model-written ones, then the corpus's own."""
    found = [text for text in _EXAMPLE_SENTENCES if set(words_of(text)) <= corpus.index.keys()]
    for start, end in zip(corpus.starts[:5000], corpus.starts[1:], strict=False):
        if len(found) >= count:
            break
        if 6 <= end - start <= 11 and corpus.ids[start:end].all():
            found.append(" ".join(corpus.vocabulary[word] for word in corpus.ids[start:end]))
    return found[:count] or [" ".join(corpus.vocabulary[1:7])]


def _check_letters(word: str) -> None:
    if len(word) > MAX_LETTERS:
        raise InputError(f"A word may have {MAX_LETTERS} letters, and one here has {len(word):,}.")
