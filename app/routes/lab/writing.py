"""A lab model writes: the third column of the Write page, and its JSON routes.

It can write anything, so in a room others get its text only once the teacher has shown it.
A stored example is fixed text, which anyone may see.
"""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query

from ....model.errors import ForbiddenError, InputError
from ....model.lab.experiments.writing import BLOCKS, Written, of_writing
from ....model.lab.files.catalogue import DEFAULT_MODEL
from ....model.lab.questions import AskWriting, Question
from ....model.lab.stored import stored_answer, stored_keys
from ....model.network.sampling import HOTTEST, MOST_DRAWS, USUAL_TEMPERATURE
from ....model.text.user_input import EXAMPLE_STARTS
from ...jobs.lab_answers import Reply
from ...rendering.columns import Column, lab_column, picks_among
from ...rendering.page import Page, Paged
from ...services import Served
from ...views import parameters as p
from .asking import Asked, ModelName, ask_lab

WAIT_SECONDS = 0.1
POLL_MILLISECONDS = 150
AS_STORED: dict[str, Any] = {"seed": 0, "kept": ()}
"""The stored texts come from the first rolls, with nothing picked."""

Temperature = Annotated[float, Query(description=f"From 0, the likeliest word, to {HOTTEST}.")]
Seed = Annotated[int, Query(description="The same seed gives the same rolls.")]


async def _not_from_the_room(page: Paged) -> None:
    if page.room and not page.visitor.has_key:
        raise ForbiddenError("In a room, only the teacher can have a lab model write.")


router = APIRouter(tags=["Write"], dependencies=[Depends(_not_from_the_room)])


@dataclass(frozen=True)
class Writer:
    """What the third column shows."""

    model: str
    models: dict[str, str]
    asked: Asked
    query: dict[str, Any]
    """For its JSON version."""
    key: str
    """Names the text in a room, however much of it has been written."""
    shown: int
    """How many of its tokens the room may see."""
    stored: int
    """How many of them are a built-in example, and so need no showing."""
    written: Written | None
    """As far as this visitor may see it."""
    column: Column | None
    stands_in: bool
    """Whether the model is missing, and its stored text is shown without the new rolls or picks."""


async def ask_writer(page: Page, prompt: str) -> Writer:
    model, count = page.value(p.WRITER), page.value(p.LENGTH)
    query = page.values(p.WRITER, p.TEMPERATURE, p.SEED, p.KEPT_TOKENS)
    query["prompt"] = prompt
    key = hashlib.sha256(json.dumps(query).encode()).hexdigest()
    stored = _stored_tokens(query)
    shown = max(page.room.tokens_shown(key), stored) if page.room else 0
    is_held_back = page.room is not None and not page.visitor.has_key
    if is_held_back:
        count = min(count, shown)

    def questions() -> dict[str, Question[Any]]:
        # The short block stays, so that its text stands while the long one catches up.
        sizes = [size for size, after in zip(BLOCKS, (0, *BLOCKS), strict=False) if count > after]
        return {str(size): AskWriting(tokens=size, **query) for size in sizes}

    ask = partial(
        ask_lab,
        page,
        questions,
        wait=WAIT_SECONDS,
        poll_milliseconds=POLL_MILLISECONDS,
        stored_only=is_held_back and count <= stored,
    )
    asked = await ask()
    stands_in = any(answer.missing for answer in asked.answers.values()) and any(
        query[name] != value for name, value in AS_STORED.items()
    )
    if stands_in:
        query |= AS_STORED
        asked = await ask()
    picks = picks_among(query["kept"], page.value(p.TOKEN_PICKS))
    results: list[Written] = [it.result for it in asked.answers.values() if it.result]
    written = max((it.first(count) for it in results), key=lambda it: len(it.tokens), default=None)
    if written:  # the cut may have left an offensive start of a harmless word
        written = page.services.lab.as_shown(AskWriting(**query), written)
    return Writer(
        model,
        page.services.lab.titles_of_those_with(AskWriting.needs),
        asked,
        query,
        key,
        shown,
        stored,
        written,
        lab_column(written, page.value(p.PLACE), picks) if written else None,
        stands_in,
    )


def _stored_tokens(query: dict[str, Any]) -> int:
    with suppress(InputError):  # asking the lab reports what is wrong with the question
        stored = (size for size in BLOCKS if AskWriting(tokens=size, **query).key in stored_keys())
        return max(stored, default=0)
    return 0


@dataclass(frozen=True)
class Beginning:
    prompt: str
    model: str = DEFAULT_MODEL
    tokens: int = BLOCKS[0]
    temperature: float = USUAL_TEMPERATURE
    seed: int = 0
    kept: tuple[int, ...] = ()


@router.post("/api/lab/write")
async def write(services: Served, asked: Beginning) -> Written:
    """A lab model carries the prompt on. Each new token has its odds, its rivals and attention."""
    return await services.lab.live(AskWriting(**vars(asked)))


@router.get("/api/lab/write")
async def written_result(
    services: Served,
    model: ModelName = DEFAULT_MODEL,
    prompt: str = EXAMPLE_STARTS[0],
    tokens: Annotated[int, Query(description=f"How many, up to {MOST_DRAWS}.")] = BLOCKS[0],
    temperature: Temperature = USUAL_TEMPERATURE,
    seed: Seed = 0,
    kept: Annotated[tuple[int, ...], Query(description="Ids that it must begin with.")] = (),
) -> Reply[Written]:
    """The same, with the stored answer to a built-in example if the model is not here."""
    whole = AskWriting(model, prompt, tokens, temperature, seed, kept)
    block = replace(whole, tokens=next(size for size in BLOCKS if size >= tokens))
    reply = await services.lab.live_or_stored(block if stored_answer(block) else whole)
    result = services.lab.as_shown(whole, reply.result.first(tokens))
    return Reply(reply.stored, result, of_writing(result))
