"""The map of a set of sentences, on which a question and new sentences land."""

from fastapi import Response

from ....model.errors import NotFoundError, blaming
from ....model.lab.experiments.encoding import Encoded
from ....model.lab.questions import Call
from ....model.sentences.embedding import sentences_of
from ....model.sentences.landing import (
    Landed,
    added_texts,
    encoding_of_added,
    examine_texts,
    land,
    land_own,
    landing_finding,
    rows_labelled,
)
from ....model.sentences.layout import lacks_layout, mapped_part
from ....model.sentences.search import QUESTION, checked_question, encoding_of, text_at
from ....model.sentences.summary import summarise_texts, word_order_finding
from ....model.text.labels import LabelSet
from ....model.vectors.space import Space
from ...figures.sentence_maps import sentence_maps
from ...figures.style import palette_of
from ...rendering.page import Page
from ...rendering.responses import Context
from ...views import parameters as p
from ...views import site
from ...views.packing import unpack_rows
from ..lab.asking import ONE_PASS_SECONDS, Answers, Calls, ask_lab, render_lab
from ..showing import shows
from ..threads import in_thread
from .choosing import about_the_set, chosen_set


@shows(site.SENTENCE_MAP)
async def sentence_map_page(page: Page) -> Response:
    space, text = await in_thread(chosen_set, page), page.value(QUESTION) or ""

    def calls() -> Calls:
        asked: dict[str, Call[Encoded]] = {}
        if not sentences_of(space).model:
            return asked
        if added := added_texts(page.value(p.ADDED)):
            with blaming(p.ADDED.name):
                asked["added"] = encoding_of_added(space, added)
        if text.strip():
            with blaming(QUESTION.name):
                asked["question"] = encoding_of(space, checked_question(text), with_control=True)
        return asked

    def show(answers: Answers) -> Context:
        landed = {
            name: land(space, answer.call.arguments["texts"], answer.result)
            for name, answer in answers.items()
            if answer.result
        }
        return _shown(page, space, landed.get("added", []), landed.get("question", []))

    asked = await ask_lab(page, calls, wait=ONE_PASS_SECONDS)
    return await render_lab(page, asked, show, text=text, **about_the_set(space))


def _shown(page: Page, space: Space, added: list[Landed], question: list[Landed]) -> Context:
    labels, row = _colouring(space, page.value(p.COLOUR)), page.value(p.ROW)
    summary = summarise_texts(space, labels)
    picked = next(iter(question), None) if row is None else land_own(space, row)
    with blaming(p.GROUP.name):
        rows = rows_labelled(space, labels, group) if (group := page.value(p.GROUP)) else []
    with blaming(p.TEXT_REGION.name):
        rows = rows or unpack_rows(page.value(p.TEXT_REGION))
        region = examine_texts(space, rows, labels, is_patch=not group) if rows else None
    finding = landing_finding(labels, picked, added)
    return {
        "finding": region.finding if region and row is None else finding or summary.finding,
        "summary": summary,
        "word_order": word_order_finding(summary),
        "labels": labels,
        "columns": {name: found.title for name, found in space.label_sets.items()},
        "palette": palette_of(labels.classes if labels else ()),
        "part": mapped_part(space),
        "lacks_layout": lacks_layout(space),
        "maps": sentence_maps(space, labels, rows, [*added, *question], picked, row),
        "added": added,
        "picked": picked,
        "tapped": None if row is None else text_at(space, row),
        "region": region,
        "in_region": [text_at(space, row) for row in rows[:50]],
    }


@blaming(p.COLOUR.name)
def _colouring(space: Space, name: str) -> LabelSet | None:
    if name and name not in space.label_sets:
        said = f"“{space.name}” has no column “{name[:60]}” to colour by."
        raise NotFoundError(said, list(space.label_sets))
    return space.label_sets[name] if name else next(iter(space.label_sets.values()), None)
