"""The template environment, with the filters that turn figures into words."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from pydantic_core import to_json

from ...model.lab.experiments.layers import after
from ...model.lab.habits import HABITS
from ...model.results.findings import quoted, visible
from ...model.results.numbers import (
    duration,
    fixed,
    percent,
    probability,
    rough,
    share_of_two,
    signed,
    thousands,
    tiny,
)
from ...model.results.words import spoken_token
from ...model.storage.library import SHIPPED
from ...model.text.censoring import CENSORED, STAND_IN
from ...model.text.corpus import UNKNOWN
from ...model.text.direction import is_right_to_left
from ...model.text.encodings import ENCODINGS, encoding_title
from ...model.text.labels import class_name, plain_title
from ...model.vectors.space import Space
from ...model.vectors.table import RunName
from ..figures import svg
from . import frame
from .deeper import deeper
from .glossary import explained, with_controls_explained
from .replies import reply_words


def width(share: float) -> str:
    """A bar's length in CSS."""
    return f"{max(share, 0):.1%}"


def terse(number: float) -> str:
    """With its sign, in three characters or so, for a cell of a grid."""
    return re.sub(r"(?<=[+−])0", "", signed(number, 1 if abs(number) < 9.95 else 0))


def direction(words: Iterable[str]) -> str:
    return "rtl" if is_right_to_left(words) else "ltr"


def run_name(run: RunName, space: Space | None) -> str:
    return space.run_name(run) if space else f"trained on {run} sentences"


def json(value: Any) -> str:
    return to_json(value).decode()


def likeliest(runs: Mapping[str, Any], field: str = "next") -> float:
    """The largest next-word probability of any run, so that their bars share a scale."""
    return float(max(getattr(run, field)[0].probability for run in runs.values()))


def prose(text: str) -> Markup:
    """A lesson's text: paragraphs at blank lines, and *emphasis*. Anything else stays text."""
    paragraphs = (
        re.sub(r"\*([^*]+)\*", r"<em>\1</em>", str(escape(paragraph)))
        for paragraph in re.split(r"\n\s*\n", text)
    )
    return Markup("".join(f"<p>{paragraph}</p>" for paragraph in paragraphs if paragraph.strip()))


def isolated(sentence: str) -> Markup:
    """Keeps a quoted right-to-left word from drawing the words and figures after it into itself."""

    def isolate(quoted: re.Match[str]) -> str:
        return f"“<bdi>{quoted[1]}</bdi>”" if is_right_to_left(quoted[1]) else quoted[0]

    return Markup(re.sub(r"“([^”]*)”", isolate, str(escape(sentence))))


def reused(macro: Callable[..., str], most: int = 4096) -> Callable[..., str]:
    """For a macro that a page calls dozens of times, with few different arguments.

    They are kept as its key, so each must be small and never change: no page, and no space.
    """
    return lru_cache(most, typed=True)(lambda *given, **named: macro(*given, **named))


def code_spans(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


templates = Environment(
    loader=FileSystemLoader(Path(__file__).resolve().parents[2] / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_filters: list[Any] = [percent, probability, fixed, signed, duration, thousands, class_name]
_filters += [
    after,
    explained,
    plain_title,
    prose,
    reply_words,
    run_name,
    tiny,
    terse,
    rough,
    share_of_two,
    isolated,
    width,
    direction,
    visible,
    quoted,
    spoken_token,
    json,
    likeliest,
    code_spans,
    reused,
    with_controls_explained,
]
templates.filters |= {function.__name__: function for function in _filters}
templates.globals |= {"UNKNOWN": UNKNOWN, "SHIPPED": SHIPPED}
templates.globals |= {"CENSORED": CENSORED, "STAND_IN": STAND_IN}
_functions: list[Any] = [zip, enumerate, frame.sections, frame.tabs, frame.further]
_functions += [frame.script_data, frame.own_work, frame.unshared_work, deeper]
_functions += [svg.matrix, svg.strip, svg.masked, svg.largest_of, svg.typical_of]
templates.globals |= {function.__name__: function for function in _functions}
templates.globals |= {"HABITS": HABITS}
templates.globals |= {
    "ENCODINGS": {
        encoding: f"{encoding_title(encoding)}: {use}" for encoding, use in ENCODINGS.items()
    }
}
