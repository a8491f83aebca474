"""Word: one word's neighbours, class and uses, and its angle with a second."""

from fastapi import APIRouter, Response

from ....model.errors import blaming
from ....model.experiment.record import latest_step
from ....model.results.inputs import STEP, WORD
from ....model.results.neighbours import NEIGHBOURS_OF, VIVID_WORDS
from ....model.results.numbers import thousands
from ....model.results.similarity import Similarity, similarity
from ....model.results.word import LOOK_UP, Word
from ....model.text.labels import WORD_CLASS, LabelSet
from ...figures.arrows import angle_figures
from ...rendering.page import Page, Paged
from ...rendering.responses import Context, render_template
from ...rendering.selection import Chosen
from ...views.declaration import subject_named
from ...views.parameters import SECOND_OF_PAIR
from ...views.site import NEIGHBOURS
from ..questions import question_page
from ..showing import shows
from ..signatures import Step
from ..threads import runner

SIMILARITY = "/api/spaces/{name}/similarity"

router = APIRouter(tags=["Words"])


@shows(NEIGHBOURS)
def word_page(page: Page) -> Response:
    labels = page.chosen.labels
    form = {"is_word_class": labels is not None and labels.name == WORD_CLASS, "tagged": {}}
    if (experiment := page.chosen.trained) is None:
        # An address that names its space opens on that space's first example.
        is_opening = page.value(WORD) is None and not subject_named(page.query)
        first = {WORD.name: VIVID_WORDS[0]} if is_opening else {}
        return question_page(
            page, lambda near: _pair(page, near.word), NEIGHBOURS_OF, first, **form
        )

    def show(found: Word) -> Context:
        return {
            "tagged": _tag_counts(found, labels),
            **_pair(page, found.word, found.step),
        }

    # The map brings a step of its own, and has many more of them than have stored weights.
    step = latest_step(experiment.stored_steps, page.value(STEP))
    steps = {stored: thousands(stored) for stored in experiment.stored_steps}
    return question_page(page, show, LOOK_UP, {"step": step}, steps=steps, **form)


def _pair(page: Page, word: str, step: int | None = None) -> Context:
    second = page.value(SECOND_OF_PAIR)
    if not (second.strip() and page.shows("similarity")):
        return {"pair": None}
    space = page.chosen.space_at(step)
    with blaming(SECOND_OF_PAIR.name):
        pair = similarity(space, word, second)
    json_address = page.links.api(SIMILARITY, a=pair.a, b=pair.b, step=step, labels=None)
    return {"pair": pair, "angles": angle_figures(pair, space), "pair_json": json_address}


def _tag_counts(found: Word, labels: LabelSet | None) -> dict[str, int]:
    """The tagger's counts, measured classes first, where they are about the chosen label set."""
    if not (found.tags and labels and labels.name == WORD_CLASS):
        return {}
    return dict.fromkeys(labels.classes, 0) | found.tags


@router.get("/word/completions", include_in_schema=False)
async def completions(page: Paged, word: str = "") -> Response:
    run = runner(page.shows_shipped)
    words = await run(lambda: page.chosen.space.word_list.completions(word.strip()))
    return render_template(page, "fragments/completions.html", {"words": words})


@router.get(SIMILARITY)
def space_similarity(chosen: Chosen, a: str, b: str, step: Step = None) -> Similarity:
    """Two words' `cosine`, and its `percentile`: the share of random pairs that are less alike."""
    return similarity(chosen.space_at(step), a, b)
