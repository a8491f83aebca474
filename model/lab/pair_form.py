"""A pair as it is written in an address: a built-in one, with any of its fields typed over."""

from dataclasses import dataclass
from typing import Any

from ..questions import Parameter, typed
from .examples import CHOICE, DEFAULT_PAIR, Pair, find_pair, question_for, written_pair

_DESCRIPTIONS = {
    "sentence": "With one `[big/small]`.",
    "question": "By default the example's, with the sentence's brackets.",
    "first": "The answer with the first word.",
    "second": "The answer with the second.",
    "answer_start": "What the answer begins with.",
}
PAIR_FIELDS: tuple[Parameter[Any], ...] = (
    Parameter("pair", str, DEFAULT_PAIR.name, "A built-in pair, to fill in the rest."),
    *(typed(name, None, description, "pair") for name, description in _DESCRIPTIONS.items()),
)


@dataclass(frozen=True)
class PairForm:
    example: Pair
    sentence: str
    question: str
    first: str
    second: str
    answer_start: str

    @classmethod
    def filled_in(cls, name: str, *given: str | None) -> "PairForm":
        """From the values of `PAIR_FIELDS`."""
        example = find_pair(name)
        question = question_for(example, given[0] or example.sentence)
        usual = (example.sentence, question, *example.candidates, example.answer_start)
        both = zip(given, usual, strict=True)
        return cls(example, *(default if value is None else value for value, default in both))

    @property
    def answers_left_over(self) -> list[str]:
        """The example's answers that are still there, though the sentence has lost them."""
        text = f"{self.sentence} {self.question}".casefold()
        return [
            answer
            for answer in (self.first, self.second)
            if answer in self.example.candidates and answer.casefold() not in text
        ]

    @property
    def pieces(self) -> list[str]:
        """The sentence and its question, in threes: some text, then the two words of a choice."""
        return CHOICE.split(f"{self.sentence} {self.question}")

    def pair(self) -> Pair:
        candidates = (self.first, self.second)
        return written_pair(self.sentence, self.question, candidates, self.answer_start)
