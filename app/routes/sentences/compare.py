"""Compare: how alike a model finds a few sentences, and which of their words mattered."""

from fastapi import Response

from ....model.errors import blaming
from ....model.lab.experiments.sentences import (
    ANCHOR,
    COMPARE,
    LEAVE_OUT,
    Compared,
    can_leave_out,
    check_place,
    left_out_finding,
)
from ....model.text.keywords import marked, shared_words
from ....model.text.passages import shortened
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views import site
from ...views.parameters import OTHER_SENTENCE
from ..lab.asking import ONE_PASS_SECONDS, Answers, Calls, lab_page
from ..showing import shows


@shows(site.COMPARE)
async def compare_page(page: Page) -> Response:
    anchor, picked = page.value(ANCHOR), page.value(OTHER_SENTENCE)
    other = int(anchor == 0) if picked is None or picked == anchor else picked

    def calls() -> Calls:
        compared = COMPARE.ask_from(page.asked)
        sentences = compared.arguments["sentences"]
        for parameter, place in ((ANCHOR, anchor), (OTHER_SENTENCE, other)):
            with blaming(parameter.name):
                check_place(place, sentences)
        pair = [sentences[place] for place in sorted({anchor, other})]
        if not (page.shows("words") and can_leave_out(pair)):
            return {"compared": compared}
        return {"compared": compared, "words": LEAVE_OUT.ask(compared.model, sentences=pair)}

    def show(result: Compared, answers: Answers) -> Context:
        first, words = result.sentences[anchor], answers.get("words")
        names = {at: shortened(text, 44) for at, text in enumerate(result.sentences)}
        return {
            "other": other,
            "names": names,
            "others": {at: name for at, name in names.items() if at != anchor},
            "pieces": [
                marked(text, shared_words(text, first) * (at != anchor), result.cut_off.get(at))
                for at, text in enumerate(result.sentences)
            ],
            "words": words,
            "words_finding": words and words.result and left_out_finding(words.result),
        }

    return await lab_page(page, show, calls, wait=2 * ONE_PASS_SECONDS)
