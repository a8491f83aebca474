"""Explains an argument of the wrong type to someone who uses the Python API.

Arguments are compared with their annotations only after a call has crashed. So a call that works
is never refused, and spends no time on checks.
"""

import inspect
import reprlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from functools import wraps
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from .errors import InputError

Class = TypeVar("Class", bound=type)

# By name, since these classes belong to the packages that import this module.
_SOURCES = {
    "Corpus": "experiment.corpus, shipped_corpus(name) or corpus_from_documents(documents)",
    "Document": "read_documents(path), which gives a list, or Document(title, text)",
    "Experiment": "library.open(name) or train(name, corpus, recipe)",
    "LabelSet": "library.labels(experiment) or library.labels(space)",
    "LabelTable": "read_label_table(document)",
    "LabModel": "load_model(name)",
    "Library": "Library() or Library(folder)",
    "Pair": "PAIRS or Pair(sentence, question, candidates)",
    "Recipe": "choose_recipe(name)",
    "SentenceEncoder": "load_encoder(name)",
    "Space": "library.space(name), experiment.space() or make_space(name, words, vectors)",
    "Table": "embeddings(experiment, labels), or export a space with export_files",
}
_PLAIN_NAMES = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    NoneType: "None",
    Callable: "a function",
}
_LOOKALIKES: dict[type, Any] = {int: Integral, float: Real, Path: str | PathLike}
_LISTS = (list, Sequence, Collection, Iterable)


class WrongTypeError(InputError, TypeError):
    """Being a TypeError, it is explained again by the outermost call, which the user wrote."""


def explain_wrong_types(module: dict[str, Any]) -> None:
    """Wraps each public function of an API module, given that module's `globals()`."""
    for name in module["__all__"]:
        if callable(module[name]) and not inspect.isclass(module[name]):
            module[name] = _explained(module[name])
            module[name].__module__ = module["__name__"]  # where multiprocessing will look for it


def explains_wrong_types(cls: Class) -> Class:
    """The same for a class's constructor and public methods."""
    for name, method in list(vars(cls).items()):
        if inspect.isfunction(method) and (name == "__init__" or not name.startswith("_")):
            setattr(cls, name, _explained(method))
    return cls


def _explained(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        with _explaining(function, args, kwargs):
            return function(*args, **kwargs)

    def generate(*args: Any, **kwargs: Any) -> Any:
        with _explaining(function, args, kwargs):
            return (yield from function(*args, **kwargs))

    return wraps(function)(generate if inspect.isgeneratorfunction(function) else call)


@contextmanager
def _explaining(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Iterator[None]:
    try:
        yield
    except (AttributeError, TypeError, LookupError, ValueError) as error:
        for what, value, wanted in _inputs(function, args, kwargs):
            if not _fits(value, wanted):
                raise WrongTypeError(
                    f"The {what} must be {_name_of(wanted)}, but it is {_described(value)}."
                    f"{_advice(wanted)}"
                ) from error
        raise


def _inputs(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Iterator[tuple[str, object, Any]]:
    """Each argument and then each of their fields, with its value and its annotation."""
    signature = inspect.signature(function, eval_str=True)
    try:
        arguments = signature.bind(*args, **kwargs).arguments
    except TypeError:
        return  # Python's own message already names what is missing or left over
    called = function.__qualname__.removesuffix(".__init__")
    for name, given in arguments.items():
        parameter = signature.parameters[name]
        if parameter.annotation is not parameter.empty:
            for value in given if parameter.kind is parameter.VAR_POSITIONAL else [given]:
                yield f"argument “{name}” of {called}", value, parameter.annotation
    # A Document or a Pair takes any values when it is made, and they fail only when it is used.
    for given in arguments.values():
        for record in given if isinstance(given, list | tuple) else [given]:
            for field in fields(record) if is_dataclass(record) else ():
                what = f"field “{field.name}” of {_name_of(type(record))}"
                yield what, getattr(record, field.name), get_type_hints(type(record))[field.name]


def _fits(value: object, wanted: Any) -> bool:
    kind, parts = get_origin(wanted) or wanted, get_args(wanted)
    if kind in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if kind is Literal:
        return isinstance(value, str) and value in parts
    if kind in _LISTS and isinstance(value, Collection):
        return all(_fits(item, parts[0]) for item in value)
    return not isinstance(kind, type) or isinstance(value, _LOOKALIKES.get(kind, kind))


def _name_of(wanted: Any) -> str:
    kind, parts = get_origin(wanted) or wanted, get_args(wanted)
    if kind in (Union, UnionType):
        return " or ".join(map(_name_of, parts))
    if kind is Literal:
        return " or ".join(map(repr, parts))
    if kind in _LISTS and parts:
        return f"a list in which each item is {_name_of(parts[0])}"
    article = "an" if kind.__name__[0] in "AEIOaeio" else "a"
    return _PLAIN_NAMES.get(kind, f"{article} {kind.__name__}")


def _described(value: object) -> str:
    if isinstance(value, str):
        return f"the string {reprlib.repr(value)}"
    if isinstance(value, type):
        return f"the class {value.__name__} itself"
    if isinstance(value, list | tuple) and value:
        kinds = dict.fromkeys(type(item).__name__ for item in value)
        return f"{_name_of(type(value))} of {' and '.join(kinds)}"
    return _name_of(type(value))


def _advice(wanted: Any) -> str:
    name = getattr(wanted, "__name__", "")
    if name in _SOURCES:
        return f" Get {_name_of(wanted)} from {_SOURCES[name]}."
    return "".join(map(_advice, get_args(wanted)))
