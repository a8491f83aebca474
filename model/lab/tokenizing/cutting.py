"""How GPT-2 cuts a text into tokens, beside the small model's words."""

import random
from dataclasses import dataclass

import regex

from ...errors import InputError, blaming
from ...questions import Question, typed
from ...text.corpus import Corpus
from ...text.tokens import is_word, normalise, tokenise
from ...text.user_input import MAX_CHARACTERS
from .shipped_tokenizer import gpt2_tokenizer
from .spelling import check_characters, spelt

SHUFFLES = 20

# Model-written, and model-translated.
TRANSLATIONS = {
    "English": "The children are playing in the garden.",
    "German": "Die Kinder spielen im Garten.",
    "Spanish": "Los niños están jugando en el jardín.",
    "Greek": "Τα παιδιά παίζουν στον κήπο.",
    "Arabic": "الأطفال يلعبون في الحديقة.",
    "Hindi": "बच्चे बगीचे में खेल रहे हैं।",
    "Chinese": "孩子们在花园里玩。",
}
EXAMPLES = {
    "a rare name": "Emma wrote a letter to Siobhan Okonkwo.",
    "a number": "In 1999 she had 1234567 reasons to be happy.",
    "an emoji": "I was very happy 🙂 to see you 👍🏽",
    "Greek": TRANSLATIONS["Greek"],
}


@dataclass(frozen=True)
class CutToken:
    id: int
    text: str
    """With its leading space. A character of several tokens is numbered, as in "猫 (1/3)"."""


@dataclass(frozen=True)
class Piece:
    text: str
    id: int | None
    """Its place in the small model's vocabulary: 0 if it is too rare, and None if it is no word."""


@dataclass(frozen=True)
class Translation:
    language: str
    text: str
    characters: int
    tokens: int


@dataclass(frozen=True)
class Cutting:
    finding: str
    characters: int
    """As a reader counts them: a letter with its accents is one."""
    tokens: list[CutToken]
    vocabulary: int
    """How many tokens GPT-2 has."""
    pieces: list[Piece]
    """The small model's split."""
    words: int
    unknown: int
    """How many of those words it reads as the unknown token."""
    shuffled: list[CutToken]
    """The control: the same characters in random order, with the spaces left in place."""
    chance: float
    """The mean number of tokens in 20 such shuffles."""
    translations: list[Translation]
    """One sentence in several languages, whatever the text."""


@blaming("text")
def check_text(text: str) -> None:
    if not text:
        raise InputError("Type anything: a name, a number or an emoji.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"That is {len(text):,} characters. The limit is {MAX_CHARACTERS:,}.")
    check_characters(text)


def cut_into_tokens(text: str, corpus: Corpus) -> Cutting:
    """GPT-2's tokens with their ids, beside this experiment's words. It needs no model."""
    check_text(text)
    tokens, characters = _cut(text), _characters(text)
    pieces = [
        Piece(word, (corpus.word_list.place(word) or 0) if is_word(word) else None)
        for word in tokenise(normalise(text))
    ]
    shuffles = [_shuffled(characters, seed) for seed in range(SHUFFLES)]
    chance = sum(map(count_tokens, shuffles)) / SHUFFLES
    words = sum(piece.id is not None for piece in pieces)
    return Cutting(
        f"GPT-2 cuts this text into {len(tokens):,} pieces, called tokens."
        if len(tokens) > 1
        else "GPT-2 reads this text as a single piece, called a token.",
        len(characters),
        tokens,
        gpt2_tokenizer().get_vocab_size(),
        pieces,
        words,
        sum(piece.id == 0 for piece in pieces),
        _cut(shuffles[0]),
        chance,
        [
            Translation(
                language, translated, len(_characters(translated)), count_tokens(translated)
            )
            for language, translated in TRANSLATIONS.items()
        ],
    )


def _cut(text: str) -> list[CutToken]:
    found = gpt2_tokenizer().encode(text)
    return list(map(CutToken, found.ids, spelt(text, found.offsets)))


def count_tokens(text: str) -> int:
    return len(gpt2_tokenizer().encode(text).ids)


def _characters(text: str) -> list[str]:
    found: list[str] = regex.findall(r"\X", text)
    return found


def _shuffled(characters: list[str], seed: int) -> str:
    moving = [character for character in characters if not character.isspace()]
    random.Random(seed).shuffle(moving)
    return "".join(character if character.isspace() else moving.pop() for character in characters)


CUTTING = Question(
    "tokens",
    cut_into_tokens,
    (typed("text", next(iter(EXAMPLES.values()))),),
    examples={title: {"text": text} for title, text in EXAMPLES.items()},
)
