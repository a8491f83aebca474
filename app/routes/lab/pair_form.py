"""A pair as it is written in a form or a query."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query

from ....model.lab.examples import DEFAULT_PAIR, Pair, find_pair, question_for, written_pair
from ...rendering.page import Page
from ...views.parameters import PAIR, PAIR_FIELDS


@dataclass(frozen=True)
class PairForm:
    sentence: str
    question: str
    first: str
    second: str
    answer_start: str
    example: Pair
    """The built-in pair that filled in whatever was not given."""

    @property
    def fields(self) -> dict[str, str]:
        return {field.name: getattr(self, field.name) for field in PAIR_FIELDS}

    @property
    def answers_left_over(self) -> list[str]:
        """The example's answers that are still there, though the sentence has lost them."""
        text = f"{self.sentence} {self.question}".casefold()
        return [
            answer
            for answer in (self.first, self.second)
            if answer in self.example.candidates and answer.casefold() not in text
        ]

    def pair(self) -> Pair:
        return written_pair(
            self.sentence, self.question, (self.first, self.second), self.answer_start
        )


async def _pair_form(
    pair: Annotated[
        str, Query(description="A built-in pair, to fill in the rest.")
    ] = DEFAULT_PAIR.name,
    sentence: Annotated[str | None, Query(description="With one `[big/small]`.")] = None,
    question: Annotated[
        str | None, Query(description="By default the example's, with the sentence's brackets.")
    ] = None,
    first: Annotated[str | None, Query(description="The answer with the first word.")] = None,
    second: Annotated[str | None, Query(description="The answer with the second.")] = None,
    answer_start: Annotated[str | None, Query(description="What the answer begins with.")] = None,
) -> PairForm:
    known = find_pair(pair)
    usual_question = question_for(known, sentence or known.sentence)
    usual = (known.sentence, usual_question, *known.candidates, known.answer_start)
    given = (sentence, question, first, second, answer_start)
    sentence, question, first, second, answer_start = (
        default if value is None else value for value, default in zip(given, usual, strict=True)
    )
    return PairForm(sentence, question, first, second, answer_start, known)


Written = Annotated[PairForm, Depends(_pair_form)]


async def written_on(page: Page) -> PairForm:
    return await _pair_form(page.value(PAIR), *map(page.value, PAIR_FIELDS))


def offered(pairs: Iterable[Pair]) -> dict[str, dict[str, str]]:
    return {pair.name: {PAIR.name: pair.name} for pair in pairs}
