"""The Surprise page: a text shaded by surprise, beside its shuffled words or a second text."""

import math
from dataclasses import dataclass

from fastapi import Response

from ...model.errors import InputError, blaming
from ...model.lab.experiments.surprise import SURPRISE
from ...model.lab.questions import ONE_HEAD
from ...model.lab.surprise.findings import two_figures
from ...model.lab.surprise.one_head import ONE_HEAD_SURPRISE
from ...model.lab.surprise.reading import Reading, ReadToken, Surprise
from ..rendering.page import Page
from ..rendering.responses import Context
from ..views import site
from .lab.asking import ONE_PASS_SECONDS, lab_page
from .questions import question_page
from .showing import shows
from .threads import in_thread

DARKEST = 100_000
"""A chance of one in this many, or less, gets the strongest shade."""


@dataclass(frozen=True)
class Card:
    title: str
    note: str
    reading: Reading
    start: int
    """The value of `at` for its first token. The second card carries on from the first."""


@shows(site.SURPRISE)
async def surprise_page(page: Page) -> Response:
    pretrained = page.services.lab.titles_of_those_with(SURPRISE.needs)
    form = {
        "all_models": {ONE_HEAD: "The small model"} | pretrained,
        "is_small": page.asked["model"] == ONE_HEAD,
        "question": SURPRISE,
    }

    def show(result: Surprise, at: int | None) -> Context:
        cards = _cards(result, "real" not in page.parts)
        card, place = _chosen(result, cards, at)
        return {
            "cards": cards,
            "card": card,
            "place": place,
            "came": _what_came(result, card, place),
            "shade": shade,
            "darkest": DARKEST,
            "two_figures": two_figures,
        }

    if form["is_small"]:
        return await in_thread(question_page, page, show, ONE_HEAD_SURPRISE, **form)
    return await lab_page(page, show, wait=ONE_PASS_SECONDS, **form)


def shade(probability: float) -> float:
    """From 0 to 1 in step with the surprise, which is the logarithm of one over the probability."""
    return min(1, -math.log(probability) / math.log(DARKEST))


def _cards(result: Surprise, with_control: bool) -> list[Card]:
    after = len(result.all_tokens)
    if result.other:
        return [
            Card("The first text", "", result, 0),
            Card("The second text", "", result.other, after),
        ]
    cards = [Card("Your text", "", result, 0)]
    if result.shuffled and with_control:
        cards.append(Card("The same words, shuffled", "the control", result.shuffled, after))
    return cards


@blaming("at")
def _chosen(result: Surprise, cards: list[Card], at: int | None) -> tuple[Card, int]:
    """Unless a token was tapped, the one where two texts part, or else the most surprising."""
    if at is None and result.parting:
        return next(
            (card, result.parting)
            for card in cards
            if result.parting < len(card.reading.all_tokens)
        )
    if at is None:
        return cards[0], result.most_surprising
    for card in cards:
        if 0 <= at - card.start < len(card.reading.all_tokens):
            return card, at - card.start
    raise InputError(f"There is no token number {at} here.")


def _what_came(result: Surprise, card: Card, place: int) -> list[ReadToken]:
    """Where two texts part, the same guesses met a different token in each."""
    readings = (
        (result, result.other) if result.other and place == result.parting else (card.reading,)
    )
    return [token for reading in readings for token in reading.all_tokens[place : place + 1]]
