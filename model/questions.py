"""How to declare what a user can ask: its inputs, the function that answers it, and its result.

The app makes a page's parameters and the JSON routes from a `Question`. Each function that a
question names is called with those of the values at hand that its own parameters name.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from inspect import signature, unwrap
from typing import Any, Generic, TypeVar, cast, get_args, get_origin, get_type_hints

from cachetools import cached
from pydantic import TypeAdapter, ValidationError

from .errors import InputError, blaming

Value = TypeVar("Value")
Result = TypeVar("Result")
Query = Mapping[str, Sequence[str]]
Values = Mapping[str, Any]
"""By the name of each parameter."""
Examples = Mapping[str, Values]
"""By title."""

_CAUSES = {
    "int_parsing": "it must be a whole number",
    "float_parsing": "it must be a number",
    "bool_parsing": "it must be true or false",
}


@dataclass(frozen=True, eq=False)
class Parameter(Generic[Value]):
    """One value in an address. The tabs of a section pass on the parameters that they share."""

    name: str
    kind: Any
    default: Value
    description: str = ""
    _: KW_ONLY
    stale_after: tuple[str, ...] = ()
    """The parameters whose change makes this one meaningless, and so drops it."""
    typed: bool = False
    """Whether a person types it. Then an empty value is a value."""
    travels: Callable[[Sequence[str]], bool] = lambda values: True
    """Whether these values, brought from another view that shares it, mean the same here."""
    same_as: "Parameter[Value] | None" = None
    """The parameter that it is a variety of, and is shared as."""

    def read(self, query: Query) -> Value:
        if not (given := [value for value in query.get(self.name, ()) if value or self.typed]):
            return self.default
        repeats = isinstance(self.default, tuple)
        with blaming(self.name):
            try:
                return self._adapter.validate_python(given if repeats else given[-1])
            except ValidationError as error:
                problem = error.errors()[0]
                said = problem["msg"].removeprefix("Value error, ").lower()
                cause = _CAUSES.get(problem["type"], said).replace("input should", "it must")
                raise InputError(f"“{self.name}” cannot be used: {cause}.") from error

    @cached_property
    def _adapter(self) -> TypeAdapter[Value]:
        return TypeAdapter(self.kind)


def typed(name: str, default: Value, description: str = "", *stale_after: str) -> Parameter[Value]:
    """A text that a person types. With the default None, an example fills it in."""
    return Parameter(name, str, default, description, typed=True, stale_after=stale_after)


@dataclass(frozen=True)
class Argument:
    """An input that an address writes in another form, as with two candidates in two fields."""

    name: str
    parameters: tuple[Parameter[Any], ...]
    convert: Callable[..., Any] = lambda *values: values
    """It gets the parameters' values, in order."""
    kind: Any = str
    """Its type in the body of a POST."""


@dataclass(frozen=True, eq=False)
class Question(Generic[Result]):
    name: str
    """The end of its route's path."""
    compute: Callable[..., Result | Iterator[Result | None]]
    """The first line of its docstring describes the route."""
    inputs: tuple[Parameter[Any] | Argument, ...] = ()
    examples: Examples | Callable[..., Examples] = field(default_factory=dict, kw_only=True)

    @property
    def summary(self) -> str:
        return (self.compute.__doc__ or "").partition("\n")[0]

    @cached_property
    def result(self) -> type[Result]:
        """The type that `compute` returns, or else the one that it yields."""
        returned = get_type_hints(self.compute)["return"]
        if get_origin(returned) is Iterator:
            returned, _none = get_args(*get_args(returned))
        return cast(type[Result], returned)

    @cached_property
    def takes_spaces(self) -> bool:
        """Whether any space can answer it, so that it needs no trained model."""
        return bool(defaults_of(self.compute).keys() & {"space", "mapper"})

    @cached_property
    def parameters(self) -> tuple[Parameter[Any], ...]:
        parts = (
            given.parameters if isinstance(given, Argument) else [given] for given in self.inputs
        )
        return tuple(dict.fromkeys(parameter for part in parts for parameter in part))

    def arguments(self, values: Values) -> dict[str, Any]:
        """Its inputs by name, from the values of an address. Those left out have their defaults."""
        found = {part.name: values.get(part.name, part.default) for part in self.parameters}
        return found | {
            given.name: given.convert(*(found[part.name] for part in given.parameters))
            for given in self.inputs
            if isinstance(given, Argument)
        }


def defaults_of(function: Callable[..., Any]) -> dict[str, Any]:
    """The names of its parameters, each with its default or else with `...`."""
    return {
        name: ... if parameter.default is parameter.empty else parameter.default
        for name, parameter in signature(function).parameters.items()
    }


@cached({}, key=lambda function: getattr(unwrap(function), "__code__", function))
def parameter_names(function: Callable[..., Any]) -> list[str]:
    """Remembered by its code, since a route makes its inner functions anew for each page."""
    return list(signature(function).parameters)


def named_by(function: Callable[..., Any], values: Values) -> dict[str, Any]:
    return {name: values[name] for name in parameter_names(function) if name in values}


def call_with(function: Callable[..., Result], values: Values, *first: Any) -> Result:
    named = parameter_names(function)[len(first) :]
    return function(*first, **{name: values[name] for name in named if name in values})
