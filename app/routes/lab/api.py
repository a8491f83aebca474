"""The JSON routes of every question in the lab, made from its declaration."""

from dataclasses import make_dataclass
from typing import Any, get_type_hints

from fastapi import APIRouter, Depends

from ....model.errors import ForbiddenError
from ....model.lab.experiments import all_questions
from ....model.lab.questions import LabQuestion
from ....model.questions import defaults_of
from ...jobs.lab_answers import Reply
from ...rendering.page import Paged
from ...services import Served
from ..signatures import taking

router = APIRouter(prefix="/api/lab")
OPEN_WRITES = [
    f"{router.prefix}/{asked.name}" for asked in all_questions() if "POST" in asked.methods
]
"""Anyone may post to these, since a question changes nothing."""


async def not_from_the_room(page: Paged) -> None:
    if page.room and not page.visitor.has_key:
        raise ForbiddenError("In a room, only the teacher can have a lab model write.")


def _add_post(question: LabQuestion[Any], **route: Any) -> None:
    """Its body has the arguments of the question's function. It always runs the model."""
    defaults = defaults_of(question.compute) | {"model": question.model.default}
    inputs = [
        given for given in (*question.inputs, *question.model_if_any) if given.name in defaults
    ]
    fields: list[Any] = [
        (given.name, given.kind, *([] if defaults[given.name] is ... else [defaults[given.name]]))
        for given in inputs
    ]
    body = make_dataclass(f"{question.name.title()}Body", fields)

    @router.post(**route, description=question.summary, response_model=question.result)
    async def run(services: Served, asked: body) -> Any:  # type: ignore[valid-type]
        return await services.lab.live(question.ask(**vars(asked)))


def _add_get(question: LabQuestion[Any], **route: Any) -> None:
    shown = get_type_hints(question.present)["return"] if question.present else question.result
    description = (
        f"{question.summary} Without the model, a built-in example gets its stored answer."
    )

    @router.get(**route, description=description, response_model=Reply[shown])  # type: ignore[valid-type]
    @taking([*question.model_if_any, *question.parameters])
    async def answer(services: Served, **values: Any) -> Any:
        call = question.ask_from(values)
        stored, result = await services.lab.live_or_stored(call)
        return Reply(stored, *services.lab.presented(call, result, values))


for _question in all_questions():
    for _method in _question.methods:
        {"GET": _add_get, "POST": _add_post}[_method](
            _question,
            path=f"/{_question.name}",
            tags=["Write" if _question.writes_text else "Lab"],
            dependencies=[Depends(not_from_the_room)] if _question.writes_text else [],
        )
