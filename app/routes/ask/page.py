"""The page Ask: one question, and one of three discoveries about it.

A chatbot can write anything, so in a room others get a reply only once the teacher has shown it.
"""

from typing import Any

from fastapi import Response

from ....model.errors import InputError, blaming
from ....model.lab.chat.prompts import MOST_CHARACTERS, USUAL_INSTRUCTION, Prompt
from ....model.lab.chat.scoreboard import scoreboards
from ....model.lab.chat.twins import TWINS
from ....model.lab.experiments.ask import (
    EXAMPLE_TITLES,
    EXAMPLES,
    PIRATE,
    example_passages,
    stored_marks,
)
from ....model.network.sampling import USUAL_TEMPERATURE
from ....model.sentences.search import ByMeaning, checked_question, encoding_of, search_with
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views import site
from ..lab.asking import ONE_PASS_SECONDS, Answers, Asked, Calls, ask_lab, render_lab
from ..sentences.choosing import chosen_set
from ..showing import shows
from ..threads import in_thread
from .discoveries import DISCOVERIES, Discovery

WAIT_SECONDS = 0.2


@shows(site.ASK)
async def ask_page(page: Page) -> Response:
    asked = _with_examples(page)
    discovery, form = DISCOVERIES[asked["discovery"]], _form(page, asked)

    if asked["discovery"] == 3 and asked["set"]:
        searching, form["found"] = await _best_match(page, asked["question"])
        if form["found"] is None:
            return await render_lab(page, searching, lambda _: {"shown": None}, **form)
        asked["passage"] = form["found"].text[: MOST_CHARACTERS["passage"]]

    withheld, stored_only = _held_back(page, discovery, asked)

    def calls() -> Calls:
        return {name: call for name, call in discovery.calls(asked).items() if name not in withheld}

    def show(answers: Answers) -> Context:
        # A run that failed part of the way through shows its error, and not half a reply.
        sound = {name: own for name, own in answers.items() if own.stored or not own.error}
        written = {name: own.result.replies for name, own in sound.items() if own.result}
        unstored = [answers[name].call.key for name in written if not answers[name].call.stored]
        return {
            "shown": discovery.show(asked, written),
            "withheld": withheld,
            "writing": [name for name, own in answers.items() if own.running and not own.stored],
            "unstored": unstored,
            "shown_to_room": [key for key in unstored if page.room and page.room.tokens_shown(key)],
        }

    replying = await ask_lab(
        page,
        calls,
        wait=WAIT_SECONDS,
        stored_only=stored_only,
        together=TWINS[asked["size"]],
    )
    return await render_lab(page, replying, show, **form)


def _with_examples(page: Page) -> dict[str, Any]:
    """The address's values. The discovery's first example fills in what was not typed."""
    asked = dict(page.asked)
    if asked["question"] is None:
        asked["question"] = next(iter(EXAMPLES[asked["discovery"]]))
    passages = zip(("passage", "false_passage"), example_passages(asked["question"]), strict=True)
    return asked | {name: passage for name, passage in passages if asked[name] is None}


def _form(page: Page, asked: dict[str, Any]) -> dict[str, Any]:
    """What the page has with or without a reply."""
    board = scoreboards(stored_marks(asked["size"]))[asked["discovery"]]
    scores = {score.name: score for row in board.rows.values() for score in row}
    if asked["score"] and asked["score"] not in scores:
        with blaming("score"):
            raise InputError(f"This scoreboard has no cell “{asked['score'][:40]}”.")
    is_example = any(asked["question"] in examples for examples in EXAMPLES.values())
    is_changed = (asked["template"], asked["instruction"]) != ("chat", USUAL_INSTRUCTION)
    is_typed = page.asked["passage"] is not None or page.asked["false_passage"] is not None
    is_own = asked["editing"] or is_typed or asked["set"] or not asked["passage"]
    return {
        "asked": asked,
        "has_passage_fields": is_own or not page.whole,
        "shows_fed": asked["fed"] or (is_changed and page.whole),
        "discoveries": DISCOVERIES,
        # An example suits only its own discovery, whereas the reader's question goes to all three.
        "leaving": dict.fromkeys(["question", "set"] if is_example else []),
        "examples": {
            title: {**values, "set": values["set"] and page.listings.school_facts}
            for title, values in zip(
                EXAMPLE_TITLES[asked["discovery"]],
                EXAMPLES[asked["discovery"]].values(),
                strict=True,
            )
        },
        "instructions": {"usual": USUAL_INSTRUCTION, "pirate": PIRATE},
        "limits": MOST_CHARACTERS,
        "usual_temperature": USUAL_TEMPERATURE,
        "board": board,
        "listed": scores.get(asked["score"]),
        "found": None,
    }


async def _best_match(page: Page, question: str) -> tuple[Asked, ByMeaning | None]:
    """The text of the chosen set that is nearest in meaning, once its model has answered."""
    space = await in_thread(chosen_set, page)

    def calls() -> Calls:
        Prompt(question).check()
        with blaming("question"):
            checked = checked_question(question)
        with blaming("set"):
            return {"question": encoding_of(space, checked)}

    searching = await ask_lab(page, calls, wait=ONE_PASS_SECONDS)
    if searching.error or not (encoded := searching.answers["question"].result):
        return searching, None
    found = await in_thread(search_with, encoded, space, checked_question(question))
    return searching, found.results[0]


def _held_back(page: Page, discovery: Discovery, asked: dict[str, Any]) -> tuple[list[str], bool]:
    """The calls whose replies this visitor may not see, and whether no model may run for them."""
    if page.room is None or page.visitor.has_key:
        return [], False
    try:
        unstored = {name: call for name, call in discovery.calls(asked).items() if not call.stored}
    except InputError:  # asking the lab reports it
        return [], True
    withheld = [name for name, call in unstored.items() if not page.room.tokens_shown(call.key)]
    return withheld, len(withheld) == len(unstored)
