"""Word: one word's neighbours, class and uses."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ...model.results.neighbours import Among, Neighbours, neighbours
from ...model.results.numbers import thousands
from ...model.results.word import Word, look_up
from ...model.text.labels import WORD_CLASS, LabelSet
from ...model.text.user_input import example_words
from ..rendering.page import Context, Page, Paged
from ..services import Chosen
from ..views.parameters import AMONG, STEP, WORD
from ..views.site import NEIGHBOURS
from .showing import shows

router = APIRouter(tags=["Word"])

Step = Annotated[int | None, Query(description="One of `stored_steps`. By default, the last.")]


@shows(router, NEIGHBOURS)
def word_page(page: Page) -> Response:
    examples = example_words(page.space.word_list, page.labels)
    typed, among = page.value(WORD), page.value(AMONG)
    word = examples[0] if typed is None else typed

    def result() -> Context:
        if not page.is_trained:
            return {"result": neighbours(page.space, word, page.labels, among), "tagged": {}}
        found = look_up(page.experiment, page.labels, word, page.value(STEP), among)
        steps = {step: thousands(step) for step in page.experiment.stored_steps}
        return {"result": found, "steps": steps, "tagged": _tag_counts(found, page.labels)}

    return page.render(result, word=word, among=among, examples=examples)


def _tag_counts(found: Word, labels: LabelSet | None) -> dict[str, int]:
    """The tagger's counts, measured classes first, where they are about the chosen label set."""
    if not (found.tags and labels and labels.name == WORD_CLASS):
        return {}
    return dict.fromkeys(labels.classes, 0) | found.tags


@router.get("/word/completions", include_in_schema=False)
def completions(page: Paged, word: str = "") -> Response:
    words = page.space.word_list.completions(word.strip())
    return page.html("fragments/completions.html", {"words": words})


@router.get("/api/experiments/{name}/word")
def word_result(chosen: Chosen, word: str, step: Step = None, among: Among = "all") -> Word:
    """A word's neighbours, probe reading and next words in both runs. 404 with `suggestions`."""
    return look_up(chosen.experiment, chosen.labels, word, step, among)


@router.get("/api/spaces/{name}/word")
def space_word(chosen: Chosen, word: str, among: Among = "all") -> Neighbours:
    """A word's ten neighbours, and those that it has in the control. 404 with `suggestions`."""
    return neighbours(chosen.space, word, chosen.labels, among)
