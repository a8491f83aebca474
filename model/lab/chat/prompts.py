"""What a model is really given when someone asks it a question."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Literal

import regex

from ...errors import InputError, blaming
from ..running.models import LabModel
from ..tokenizing.spelling import check_characters, spelt

START, END = "<|im_start|>", "<|im_end|>"
"""The special tokens with which SmolLM2's chat template opens and closes a turn."""
END_OF_TEXT = "<|endoftext|>"
USUAL_INSTRUCTION = "You are a helpful AI assistant named SmolLM, trained by Hugging Face"
"""The system prompt that its template adds unless it is given another."""

MOST_CHARACTERS = {"question": 300, "instruction": 500, "passage": 1000}
MOST_TOKENS = 1024
"""English stays far below this. Other scripts can take three tokens for a character."""
_PUNCTUATION = regex.compile(r"[\s\p{P}]+")

Source = Literal["special", "template", "instruction", "passage", "question"]


@dataclass(frozen=True)
class Prompt:
    question: str
    passage: str = ""
    """A text that stands before the question."""
    instruction: str = USUAL_INSTRUCTION
    """The system prompt, which only the template has a place for."""
    has_template: bool = True
    hidden: tuple[int, ...] = ()
    """The places, from 0, of the passage's words that the model may not attend to."""
    seed: int = 0

    @property
    def words(self) -> list[str]:
        return self.passage.split()

    def check(self) -> None:
        for name, most in MOST_CHARACTERS.items():
            with blaming(name):
                check_text(name, getattr(self, name), most)
        if not self.question.strip():
            with blaming("question"):
                raise InputError("The question is empty. Type one, or pick an example.")
        if wrong := [place for place in self.hidden if not 0 <= place < len(self.words)]:
            with blaming("hidden"):
                raise InputError(f"The passage has no word number {wrong[0]}, counting from 0.")


def check_text(name: str, text: str, most: int) -> None:
    check_characters(text)
    if len(text) > most:
        raise InputError(f"The {name} has {len(text):,} characters, and the limit is {most:,}.")


@dataclass(frozen=True)
class FedToken:
    id: int
    text: str
    source: Source
    word: int | None = None
    """Which of the passage's words it belongs to. Punctuation belongs to none."""


@dataclass(frozen=True)
class _Stretch:
    text: str
    source: Source
    word: int | None = None


@blaming("model")
def end_tokens(model: LabModel) -> set[int]:
    """Each twin's own settings name only one of the two."""
    with model.lock:
        special = model.tokenizer.get_added_vocab()
    if not special.keys() >= {START, END, END_OF_TEXT}:
        raise InputError(f"{model.name} lacks the tokens of SmolLM2's chat template.")
    return {special[END], special[END_OF_TEXT]}


def prompt_text(prompt: Prompt) -> str:
    return "".join(stretch.text for stretch in _stretches(prompt))


def fed_tokens(model: LabModel, prompt: Prompt) -> list[FedToken]:
    """A special token that a person types is read as plain text, so it cannot end a turn."""
    fed: list[FedToken] = []
    for is_special, group in groupby(_stretches(prompt), lambda part: part.source == "special"):
        stretches = list(group)
        text = "".join(stretch.text for stretch in stretches)
        with model.lock:
            found = model.tokenizer(
                text,
                add_special_tokens=False,
                split_special_tokens=not is_special,
                return_offsets_mapping=True,
                verbose=False,
            )
        ends, spans = list(accumulate(len(part.text) for part in stretches)), found.offset_mapping
        for token, name, (_, end) in zip(found.input_ids, spelt(text, spans), spans, strict=True):
            # A token belongs with its last character, since a word brings the space before it.
            owner = stretches[bisect_right(ends, end - 1)]
            word = None if _PUNCTUATION.fullmatch(name) else owner.word
            fed.append(FedToken(token, name, owner.source, word))
    if len(fed) > (limit := min(MOST_TOKENS, model.context // 2)):
        with blaming(max(MOST_CHARACTERS, key=lambda name: len(getattr(prompt, name)))):
            raise InputError(
                f"Together, the question, passage and instruction make {len(fed):,} tokens, and "
                f"the limit is {limit:,}."
            )
    return fed


def _stretches(prompt: Prompt) -> Iterator[_Stretch]:
    asked = [
        _Stretch(f" {word}" if place else word, "passage", place)
        for place, word in enumerate(prompt.words)
    ]
    asked += [_Stretch("\n\n", "template")] if asked else []
    asked.append(_Stretch(prompt.question.strip(), "question"))
    if not prompt.has_template:
        yield from asked
        return
    for role, said in (("system", [_Stretch(prompt.instruction, "instruction")]), ("user", asked)):
        yield from (_Stretch(START, "special"), _Stretch(f"{role}\n", "template"), *said)
        yield from (_Stretch(END, "special"), _Stretch("\n", "template"))
    yield from (_Stretch(START, "special"), _Stretch("assistant\n", "template"))
