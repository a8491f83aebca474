"""Word by word: several models carry a text on, with the same rolls.

A lab model can write anything, so in a room others get its text only once the teacher has shown it.
A stored example is fixed text, which anyone may see.
"""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from fastapi import Response

from ...model.errors import InputError
from ...model.experiment.record import RUNS
from ...model.lab.experiments.writing import (
    BLOCKS,
    KEPT_TOKENS,
    WRITING,
    WRITING_TOKEN_LIMIT,
    Written,
)
from ...model.network.sampling import MOST_DRAWS, NOTCHES
from ...model.questions import Values, call_with
from ...model.results.ngram_writing import COUNTED, NGRAMS, USUAL_N, write_by_counting
from ...model.results.writing import LENGTH, SEED, TEMPERATURE, TOP_K, TOP_P, WRITE, Writing
from ...model.text.asking import looks_like_question
from ...model.text.user_input import read_sentence
from ..rendering.columns import (
    Column,
    lab_column,
    longest_copy,
    ngram_column,
    picks_among,
    run_column,
)
from ..rendering.page import Page
from ..rendering.responses import Context, render
from ..views import parameters as p
from ..views import site
from .lab.asking import Asked, Calls, ask_lab
from .questions import opening, question_page
from .showing import shows
from .threads import runner

WAIT_SECONDS = 0.1
POLL_MILLISECONDS = 150
AS_STORED: dict[str, Any] = {"seed": 0, "kept": (), "top_k": 0, "top_p": 1.0}
"""The stored texts come from the first rolls, with nothing picked and nothing cut."""
TOP_K_STOPS = (1, 2, 3, 4, 5, 10, 20, 50, 100, 500)


@dataclass(frozen=True)
class Writer:
    """What the lab model's column shows."""

    model: str
    models: dict[str, str]
    asked: Asked
    query: dict[str, Any]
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
    """Whether the model is missing, and its stored text ignores the new rolls, picks or cut."""


async def ask_writer(page: Page, prompt: str) -> Writer:
    model, count = page.value(WRITING.model), page.value(LENGTH)
    query = page.values(WRITING.model, TEMPERATURE, SEED, KEPT_TOKENS, TOP_K, TOP_P)
    query["prompt"] = prompt
    key = hashlib.sha256(json.dumps(query).encode()).hexdigest()
    stored = _stored_tokens(query)
    shown = max(page.room.tokens_shown(key), stored) if page.room else 0
    is_held_back = page.room is not None and not page.visitor.has_key
    if is_held_back:
        count = min(count, shown)

    def calls() -> Calls:
        # The short block stays, so that its text stands while the long one catches up.
        sizes = [size for size, after in zip(BLOCKS, (0, *BLOCKS), strict=False) if count > after]
        return {str(size): WRITING.ask(tokens=size, **query) for size in sizes}

    ask = partial(
        ask_lab,
        page,
        calls,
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
    texts = [answer.result.first(count) for answer in asked.answers.values() if answer.result]
    written = max(texts, key=lambda text: len(text.tokens), default=None)
    if written:  # the cut may have left an offensive start of a harmless word
        written = page.services.lab.as_shown(prompt, written)
    return Writer(
        model,
        page.services.lab.titles_of_those_with(WRITING.needs),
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
        stored = (size for size in BLOCKS if WRITING.ask(tokens=size, **query).stored)
        return max(stored, default=0)
    return 0


@shows(site.WRITE)
async def write_page(page: Page) -> Response:
    # The n-gram model has a text to count first.
    run_work = runner(page.shows_shipped and "n" not in page.query and "ngram" not in page.parts)
    asked, examples = await run_work(opening, page, WRITE)
    for run in RUNS:
        asked[f"{run}_picks"] = picks_among(asked[run].split(), asked[f"{run}_picks"])
    writer = await ask_writer(page, asked["text"]) if page.shows("lab") else None
    if writer and writer.asked.is_seen:
        return Response(status_code=204)
    form: dict[str, Any] = {
        "writer": writer,
        "is_question": looks_like_question(asked["text"]),
        "most": MOST_DRAWS,
        "lab_limit": WRITING_TOKEN_LIMIT,
        "notches": NOTCHES,
        "top_k_stops": [*sorted({*TOP_K_STOPS, asked["top_k"]} - {0}), 0],
        "refusal": None,
    }
    reaches_lab = writer and not writer.asked.error and asked["text"].strip()
    if reaches_lab and (refusal := await run_work(_refusal, page, asked["text"])):
        form |= {"asked": asked, "examples": examples, "refusal": refusal}
        return await run_work(render, page, lambda: {"result": None, "counting": None}, **form)

    def show(writing: Writing, at: int) -> Context:
        corpus, counting = page.chosen.corpus, _counting(page, asked, at, writer)
        copied = counting["counting"].copied if counting["counting"] else {}
        return {
            "columns": {run: run_column(writing, run, at, corpus, copied.get(run)) for run in RUNS},
            "steps": page.chosen.experiment.stored_steps,
            **counting,
        }

    return await run_work(question_page, page, show, WRITE, asked, **form)


def _refusal(page: Page, text: str) -> str | None:
    """Why the small model cannot read this start, if it cannot."""
    corpus = page.chosen.corpus
    try:
        read_sentence(text, corpus, None)
    except InputError as error:
        has_letters = any(map(str.isalpha, text))
        return (
            str(error) if has_letters else "This model reads only words, and there are none here."
        )
    return None


def _counting(page: Page, asked: Values, at: int, writer: Writer | None) -> Context:
    """The n-gram model's column, if the address or a lesson asks for it."""
    values = {**page.values(*NGRAMS.parameters), **asked}
    if values["n"] is None:
        if "ngram" not in page.parts:
            return {"counting": None}
        values["n"] = USUAL_N
    values["counted_picks"] = picks_among(values[COUNTED.name].split(), values["counted_picks"])
    corpus = page.chosen.corpus
    counting = call_with(write_by_counting, NGRAMS.arguments(values), page.chosen.experiment)
    return {
        "counting": counting,
        "counted_column": ngram_column(counting, at, corpus),
        "lab_copy": longest_copy(writer.column, corpus) if writer and writer.column else None,
        "json_address": page.links.api("/api/experiments/{name}/ngrams", **values),
    }
