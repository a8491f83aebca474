"""Word classes at scale: a pretrained model's own embedding table."""

from functools import partial

from fastapi import APIRouter, Response

from ....model.lab import findings
from ....model.lab.model_files import DEFAULT_MODEL
from ....model.lab.questions import AskClasses
from ....model.lab.results import ClassesResult
from ....model.text.labels import WORD_CLASSES
from ...figures.lab import table_maps
from ...jobs.lab_answers import Reply
from ...rendering.page import Context, Paged
from ...services import Served
from .asking import Answers, ModelName, lab_page

router = APIRouter(tags=["Lab"])


@router.get("/lab/classes", include_in_schema=False)
async def classes_page(page: Paged, model: str = DEFAULT_MODEL, word: str = "happy") -> Response:
    def show(answers: Answers) -> Context:
        result = answers["classes"].result
        assert result is not None
        place = result.place_of(word)
        return {
            "result": result,
            "finding": findings.of_classes(result, answers["classes"].model.title),
            "maps": table_maps(result, place),
            "classes": WORD_CLASSES,
            "place": place,
        }

    return await lab_page(
        page,
        "lab/classes.html",
        lambda: {"classes": AskClasses(model)},
        show,
        model=model,
        word=word,
    )


@router.get("/api/lab/classes")
async def classes_result(
    services: Served, model: ModelName = DEFAULT_MODEL
) -> Reply[ClassesResult]:
    """The embedding table's map, measures and neighbours, beside a random table's."""
    finding = partial(findings.of_classes, title=services.lab.find(model).title)
    return await services.lab.live_or_stored(AskClasses(model), finding)
