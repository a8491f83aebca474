"""Gives a route the query parameters of a question, so that FastAPI checks and documents them."""

from collections.abc import Callable, Iterable
from inspect import Parameter as Keyword
from inspect import Signature, signature
from typing import Annotated, Any, TypeVar

from fastapi import Query

from ...model.questions import Parameter, Values
from ...model.results.inputs import STEP

Step = Annotated[int | None, Query(description=STEP.description)]
Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])


def taking(
    parameters: Iterable[Parameter[Any]], defaults: Values | None = None
) -> Callable[[Endpoint], Endpoint]:
    """They take the place of the route's `**values`. A default of `...` makes one required."""

    def keyword(parameter: Parameter[Any]) -> Keyword:
        default = (defaults or {}).get(parameter.name, parameter.default)
        kind = parameter.kind | None if default is None else parameter.kind
        annotation = Annotated[kind, Query(description=parameter.description)]  # type: ignore[valid-type]
        default = Keyword.empty if default is ... else default
        return Keyword(parameter.name, Keyword.KEYWORD_ONLY, default=default, annotation=annotation)

    def decorate(endpoint: Endpoint) -> Endpoint:
        *own, _values = signature(endpoint).parameters.values()
        vars(endpoint)["__signature__"] = Signature([*own, *map(keyword, parameters)])
        return endpoint

    return decorate
