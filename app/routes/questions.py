"""The JSON route and the page of a declared question about an experiment or a space."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Response

from ...model.lab.questions import LabQuestion
from ...model.questions import (
    Examples,
    Question,
    Result,
    Values,
    call_with,
    defaults_of,
    parameter_names,
)
from ..rendering.page import Page
from ..rendering.responses import Context, render
from ..rendering.selection import Chosen, Selection
from ..views.site import VIEWS
from .signatures import taking

_SUBJECTS = ("experiment", "corpus", "space", "labels", "library", "mapper")
"""What a question's functions may name besides its inputs. A `Selection` has each."""

router = APIRouter()


def _call(function: Callable[..., Result], chosen: Selection, values: Values) -> Result:
    named = parameter_names(function)
    subjects = {name: getattr(chosen, name) for name in named if name in _SUBJECTS}
    if subjects:
        chosen.space.require_words()
    return call_with(function, {**values, **subjects})


def _path(question: Question[Any]) -> str:
    return f"/api/{'spaces' if question.takes_spaces else 'experiments'}/{{name}}/{question.name}"


def opening(page: Page, question: Question[Any]) -> tuple[dict[str, Any], Examples]:
    """The question's values and its examples. The first example fills in what was not typed."""
    offered = question.examples
    examples = _call(offered, page.chosen, {}) if callable(offered) else offered
    first, given = next(iter(examples.values()), {}), page.values(*question.parameters)
    return {
        name: first.get(name) if value is None else value for name, value in given.items()
    }, examples


def question_page(
    page: Page,
    show: Callable[..., Context] = lambda result: {},
    question: Question[Any] | None = None,
    changes: Values | None = None,
    /,
    **form: Any,
) -> Response:
    """Answers the view's first question, or this one, with any `changes` to the address's values.

    `show` gets the result, and adds to what the template gets. It may also name any parameter.
    A question that names `brief` need not then work out what only the page's folds show.
    """
    assert page.view
    question = question or page.view.questions[0]
    asked, examples = opening(page, question)
    asked |= changes or {}
    typed = {parameter.name for parameter in question.parameters if parameter.typed}
    page.links.opened_on = {name: asked[name] for name in typed.intersection(changes or ())}

    def answer() -> Context:
        arguments = question.arguments(asked) | {"brief": page.omits("folds")}
        result = _call(question.compute, page.chosen, arguments)
        json_address = page.links.api(_path(question), **asked)
        return {
            "result": result,
            "json_address": json_address,
            **call_with(show, page.asked | asked, result),
        }

    return render(page, answer, **{"asked": asked, "examples": examples} | form)


def _add_route(question: Question[Any], tag: str) -> None:
    @router.get(
        _path(question), description=question.summary, response_model=question.result, tags=[tag]
    )
    @taking(question.parameters, defaults_of(question.compute))
    def answer(chosen: Chosen, **values: Any) -> Any:
        return _call(question.compute, chosen, question.arguments(values))


for _view in VIEWS:
    for _question in _view.questions:
        if _view.section and not isinstance(_question, LabQuestion):
            _add_route(_question, _view.section.name)
