"""How to declare a question to a pretrained model, and the call that puts it to one."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, MISSING, Field, dataclass, field, fields, is_dataclass, replace
from functools import cache, cached_property
from inspect import unwrap
from typing import Any, Generic

from ..errors import blaming
from ..questions import (
    Examples,
    Parameter,
    Question,
    Result,
    Values,
    call_with,
    defaults_of,
    named_by,
)
from ..storage.atomic_files import ARTIFACTS
from ..storage.shipped import SUFFIX, read_shipped
from .anatomy.families import BASE_2017
from .files.catalogue import BUILT_IN_MODELS, DEFAULT_MODEL, NO_MODEL, Ability, listed_models
from .limits import TOKEN_LIMIT, check_length
from .steps import Steps

ONE_HEAD = "one-head"
"""The Transformer pages offer the small model under this name, beside the pretrained ones."""
MODEL = Parameter(
    "model",
    str,
    DEFAULT_MODEL,
    "One of the names in `/api/lab/models`.",
    travels=lambda names: ONE_HEAD not in names,
)
SMALL_MODELS = tuple(model.name for model in BUILT_IN_MODELS[:3])
"""The next-word models that have stored answers."""
BOTH_FAMILIES = (DEFAULT_MODEL, SMALL_MODELS[2])
"""GPT-2, and a model that is built like Llama."""


@dataclass(frozen=True, eq=False)
class LabQuestion(Question[Result]):
    """`compute` takes a loaded `model` first, unless it trains its own.

    It returns the result, or yields it as `Steps`.
    """

    _: KW_ONLY
    needs: Ability | None = "next word"
    text: str | None = None
    """Which input is the text that the model reads."""
    token_limit: int = TOKEN_LIMIT
    check: Callable[..., None] | None = None
    """Refuses other inputs that are plainly wrong, before any model is loaded."""
    present: Callable[..., Any] | None = None
    """Makes the result into what the page and the GET route show, without running the model."""
    finding: Callable[..., str] | None = None
    examples: Examples = field(default_factory=dict)
    """They are offered on its page, stored, and kept in an exported site."""
    stored_for: tuple[str, ...] = (DEFAULT_MODEL,)
    stored: Callable[[str], Iterable[Values]] | None = None
    """What is stored for a model, if not just the examples."""
    or_stored: "Callable[[Call[Result]], Call[Result]] | None" = None
    """Finds another call whose stored answer would serve as well."""
    methods: tuple[str, ...] = ("GET", "POST")
    writes_text: bool = False
    """Then only the teacher may ask it in a room, because a model can write anything."""

    @cached_property
    def model(self) -> Parameter[str]:
        return _model_with(self.needs)

    @cached_property
    def model_if_any(self) -> tuple[Parameter[str], ...]:
        return (self.model,) if "model" in defaults_of(self.compute) else ()

    def ask(self, model: str = NO_MODEL, **arguments: Any) -> "Call[Result]":
        if self.text:
            with blaming(self.text):
                check_length(arguments[self.text], self.token_limit)
        if self.check:
            call_with(self.check, arguments)
        return Call(self, model, named_by(self.compute, arguments))

    def ask_from(self, values: Values) -> "Call[Result]":
        """With the values of an address."""
        arguments = self.arguments(values)
        call = self.ask(
            *(values.get("model", own.default) for own in self.model_if_any), **arguments
        )
        return self.or_stored(call) if self.or_stored else call

    def stored_answer(self, **values: Any) -> Result:
        """For values that must be stored. By default, the example that its page opens on."""
        answer = self.ask_from(values).stored
        assert answer is not None, "artifacts/lab is out of date: run “wordlens rebuild lab”"
        return answer

    def stored_calls(self, model: str) -> "Iterator[Call[Result]]":
        if model in self.stored_for:
            for values in self.stored(model) if self.stored else self.examples.values() or [{}]:
                yield self.ask(model, **self.arguments(values))


@cache
def _model_with(ability: Ability | None) -> Parameter[str]:
    """A tab leaves behind a model that is known not to run in its view."""
    listed = listed_models()
    unable = {BASE_2017, *(model.name for model in listed if not model.can(ability))}
    unable |= set() if ability == "plain blocks" else {ONE_HEAD}
    default = next(model.name for model in listed if model.can(ability))
    return replace(MODEL, default=default, same_as=MODEL, travels=unable.isdisjoint)


@dataclass(frozen=True)
class Call(Generic[Result]):
    question: LabQuestion[Result]
    model: str
    arguments: Values

    @cached_property
    def key(self) -> str:
        """Names its job and its stored answer. A new input with a default changes no key."""
        defaults = defaults_of(self.question.compute) | {"model": ...}
        asked = _without_defaults({"model": self.model, **self.arguments}, defaults)
        digest = hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()
        return f"{self.question.name}-{digest[:20]}"

    @property
    def stored(self) -> Result | None:
        if not (ARTIFACTS / "lab" / f"{self.key}{SUFFIX}").is_file():
            return None
        return read_shipped(f"lab/{self.key}", self.question.result)

    @property
    def text(self) -> str:
        return str(self.arguments[self.question.text]) if self.question.text else ""

    def but(self, **changes: Any) -> "Call[Result]":
        return replace(self, arguments={**self.arguments, **changes})


def steps_of(compute: Callable[..., Any], arguments: Values, *model: object) -> Steps[Any]:
    result = unwrap(compute)(*model, **arguments)
    yield from result if isinstance(result, Iterator) else [result]


def _without_defaults(values: Values, defaults: Values) -> dict[str, object]:
    plain = {name: _as_json(value) for name, value in values.items()}
    return {name: value for name, value in plain.items() if value != _as_json(defaults[name])}


def _as_json(value: object) -> object:
    if is_dataclass(value):
        return _without_defaults(vars(value), {part.name: _default(part) for part in fields(value)})
    return [_as_json(part) for part in value] if isinstance(value, list | tuple) else value


def _default(part: "Field[Any]") -> object:
    return part.default if part.default_factory is MISSING else part.default_factory()
