"""Word: one word's neighbours, class and uses."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ...model.results.word import Among, Word, look_up
from ...model.text.tokens import normalise
from ...model.text.user_input import example_words
from ..rendering.page import Paged
from ..services import Chosen

router = APIRouter(tags=["Word"])

Step = Annotated[int | None, Query(description="One of `stored_steps`. By default, the last.")]


@router.get("/word", include_in_schema=False)
def word_page(
    page: Paged, word: str | None = None, step: Step = None, among: Among = "all"
) -> Response:
    examples = example_words(page.experiment.corpus, page.labels)
    typed = examples[0] if word is None else word
    return page.render(
        "word.html",
        lambda: {"result": look_up(page.experiment, page.labels, typed, step, among)},
        word=typed,
        step=step,
        among=among,
        examples=examples,
    )


@router.get("/word/completions", include_in_schema=False)
def completions(page: Paged, word: str = "") -> Response:
    words = page.experiment.corpus.completions(normalise(word).strip().lower())
    return page.html("fragments/completions.html", {"words": words})


@router.get("/api/experiments/{name}/word")
def word_result(chosen: Chosen, word: str, step: Step = None, among: Among = "all") -> Word:
    """A word's neighbours, probe reading and next words in both runs. 404 with `suggestions`."""
    return look_up(chosen.experiment, chosen.labels, word, step, among)
