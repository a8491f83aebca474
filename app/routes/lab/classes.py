"""Word classes at scale: a pretrained model's own embedding table."""

from functools import partial

from fastapi import APIRouter, Response

from ....model.errors import blaming
from ....model.lab.files.catalogue import DEFAULT_MODEL
from ....model.lab.questions import AskClasses
from ....model.lab.results.classes import ClassesResult, of_classes
from ....model.text.labels import WORD_CLASSES
from ...figures.lab import table_maps
from ...figures.style import Palette
from ...jobs.lab_answers import Reply
from ...rendering.page import Context, Page
from ...services import Served
from ...views.parameters import NEXT_WORD_MODEL, TABLE_WORD
from ...views.site import CLASSES
from ..showing import shows
from .asking import Answers, ModelName, lab_page

router = APIRouter(tags=["Lab"])


@shows(router, CLASSES)
async def classes_page(page: Page) -> Response:
    model, word = page.value(NEXT_WORD_MODEL), page.value(TABLE_WORD)

    def show(result: ClassesResult | None, answers: Answers) -> Context:
        if result is None:
            return {}
        title = answers["classes"].model.title
        with blaming(TABLE_WORD.name):
            place = result.place_of(word)
        return {
            "result": result,
            "finding": of_classes(result, title),
            "maps": table_maps(result, place),
            "classes": WORD_CLASSES,
            "palette": Palette(WORD_CLASSES),
            "place": place,
        }

    return await lab_page(
        page, lambda: {"classes": AskClasses(model)}, show, model=model, word=word
    )


@router.get("/api/lab/classes")
async def classes_result(
    services: Served, model: ModelName = DEFAULT_MODEL
) -> Reply[ClassesResult]:
    """The embedding table's map, measures and neighbours, beside a random table's."""
    finding = partial(of_classes, title=services.lab.find(model).title)
    return await services.lab.live_or_stored(AskClasses(model), finding)
