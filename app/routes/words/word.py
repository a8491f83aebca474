"""Word: one word's neighbours, class and uses, and its angle with a second."""

from fastapi import APIRouter, Response
from starlette.concurrency import run_in_threadpool

from ....model.errors import blaming
from ....model.experiment.record import latest_step
from ....model.results.neighbours import Among, Neighbours, neighbours
from ....model.results.numbers import thousands
from ....model.results.similarity import Similarity, example_pairs, similarity
from ....model.results.word import Word, look_up
from ....model.text.labels import WORD_CLASS, LabelSet
from ....model.text.user_input import example_words
from ...figures.arrows import angle_figures
from ...rendering.page import Page, Paged
from ...rendering.responses import Context, render, render_template
from ...rendering.selection import Chosen
from ...views.parameters import AMONG, SECOND_OF_PAIR, STEP, WORD
from ...views.site import NEIGHBOURS
from ..queries import Step
from ..showing import shows

router = APIRouter(tags=["Word"])


@shows(router, NEIGHBOURS)
def word_page(page: Page) -> Response:
    chosen = page.chosen
    examples = example_words(chosen.space.word_list, chosen.labels)
    typed, among, second = page.value(WORD), page.value(AMONG), page.value(SECOND_OF_PAIR)
    word = examples[0] if typed is None else typed

    def result() -> Context:
        if (experiment := chosen.trained) is None:
            near = neighbours(chosen.space, word, chosen.labels, among)
            return {"result": near, "tagged": {}, **_pair(page, near.word, second)}
        # The map brings a step of its own, and has many more of them than have stored weights.
        step = latest_step(experiment.stored_steps, page.value(STEP))
        found = look_up(experiment, chosen.labels, word, step, among)
        steps = {stored: thousands(stored) for stored in experiment.stored_steps}
        pair = _pair(page, found.word, second, step)
        return {
            "result": found,
            "steps": steps,
            "tagged": _tag_counts(found, chosen.labels),
            **pair,
        }

    offered = {example: {WORD.name: example} for example in examples} | {
        f"{a} & {b}": {WORD.name: a, SECOND_OF_PAIR.name: b}
        for a, b in example_pairs(chosen.space.word_list)
    }
    return render(page, result, word=word, second=second, among=among, examples=offered)


def _pair(page: Page, word: str, second: str, step: int | None = None) -> Context:
    if not (second.strip() and page.shows("similarity")):
        return {"pair": None}
    space = page.chosen.space_at(step)
    with blaming(SECOND_OF_PAIR.name):
        pair = similarity(space, word, second)
    json_address = page.links.space_api("/similarity", a=pair.a, b=pair.b, step=step, labels=None)
    return {"pair": pair, "angles": angle_figures(pair, space), "pair_json": json_address}


def _tag_counts(found: Word, labels: LabelSet | None) -> dict[str, int]:
    """The tagger's counts, measured classes first, where they are about the chosen label set."""
    if not (found.tags and labels and labels.name == WORD_CLASS):
        return {}
    return dict.fromkeys(labels.classes, 0) | found.tags


@router.get("/word/completions", include_in_schema=False)
async def completions(page: Paged, word: str = "") -> Response:
    words = await run_in_threadpool(lambda: page.chosen.space.word_list.completions(word.strip()))
    return render_template(page, "fragments/completions.html", {"words": words})


@router.get("/api/experiments/{name}/word")
def word_result(chosen: Chosen, word: str, step: Step = None, among: Among = "all") -> Word:
    """A word's neighbours, probe reading and next words in both runs. 404 with `suggestions`."""
    return look_up(chosen.experiment, chosen.labels, word, step, among)


@router.get("/api/spaces/{name}/word")
def space_word(chosen: Chosen, word: str, among: Among = "all") -> Neighbours:
    """A word's ten neighbours, and those that it has in the control. 404 with `suggestions`."""
    return neighbours(chosen.space, word, chosen.labels, among)


@router.get("/api/spaces/{name}/similarity")
def space_similarity(chosen: Chosen, a: str, b: str, step: Step = None) -> Similarity:
    """Two words' `cosine`, and its `percentile`: the share of random pairs that are less alike."""
    return similarity(chosen.space_at(step), a, b)
