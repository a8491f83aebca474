"""The template environment, with the filters that turn figures into words."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from pydantic_core import to_json

from ...model.lab.results import PairResult
from ...model.results.numbers import (
    duration,
    fixed,
    percent,
    probability,
    rough,
    signed,
    thousands,
    tiny,
)
from ...model.storage.library import SHIPPED
from ...model.text.corpus import UNKNOWN
from ...model.text.labels import class_name
from .strips import strip


def largest_contrast(results: Iterable[PairResult]) -> float:
    scores = (result.first_token or result.whole for result in results)
    return max(1.0, *(abs(contrast) for score in scores for contrast in score.contrasts))


def visible(token: str) -> str:
    """A model's token, with white space that would otherwise vanish drawn in."""
    return (token.strip(" ") or "␣" * len(token)).replace("\n", "↵").replace("\t", "⇥")


def json(value: Any) -> str:
    return to_json(value).decode()


def likeliest(runs: Mapping[str, Any], field: str = "next") -> float:
    """The largest next-word probability of any run, so that their bars share a scale."""
    return float(max(getattr(run, field)[0].probability for run in runs.values()))


def prose(text: str) -> Markup:
    """A lesson's text: paragraphs at blank lines, and *emphasis*. Anything else stays text."""
    paragraphs = (
        re.sub(r"\*([^*]+)\*", r"<em>\1</em>", str(escape(it))) for it in re.split(r"\n\s*\n", text)
    )
    return Markup("".join(f"<p>{it}</p>" for it in paragraphs if it.strip()))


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
_filters += [prose, tiny, rough, largest_contrast, visible, json, likeliest, code_spans]
templates.filters |= {function.__name__: function for function in _filters}
templates.globals |= {"UNKNOWN": UNKNOWN, "SHIPPED": SHIPPED, "zip": zip, "strip": strip}
