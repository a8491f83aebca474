"""A prompt and its two answers, as they are written in a form or a query."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Query

from ....model.lab.files.catalogue import DEFAULT_MODEL
from .asking import ModelName


@dataclass(frozen=True)
class Prompt:
    prompt: str
    candidates: tuple[str, str]
    model: str = DEFAULT_MODEL

    @classmethod
    def typed(cls, model: str, prompt: str, first: str, second: str) -> "Prompt":
        # A browser sends a line break as two characters, which a model would read as two tokens.
        return cls(prompt.replace("\r\n", "\n"), (first.strip(), second.strip()), model)

    @property
    def arguments(self) -> tuple[str, str, tuple[str, str]]:
        """For a question."""
        return self.model, self.prompt, self.candidates


def prompt_in_query(*usual: str) -> Callable[..., Awaitable[Prompt]]:
    """A route's dependency, given the prompt and the two answers that it opens on."""

    async def read(
        model: ModelName = DEFAULT_MODEL,
        prompt: str = usual[0],
        first: Annotated[str, Query(description="A candidate.")] = usual[1],
        second: Annotated[str, Query(description="The other.")] = usual[2],
    ) -> Prompt:
        return Prompt.typed(model, prompt, first, second)

    return read
