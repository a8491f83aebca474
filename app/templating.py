"""The template environment, with the filters that turn figures into words."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from pydantic_core import to_json

from ..model.corpus import UNKNOWN
from ..model.labels import class_name


def percent(share: float | None, decimals: int = 0) -> str:
    return "–" if share is None else f"{share:.{decimals}%}"


def probability(share: float) -> str:
    """With a decimal where it is small, since next-word probabilities mostly are."""
    return "<0.1%" if 0 < share < 0.0005 else percent(share, 1 if share < 0.095 else 0)


def fixed(number: float | None, decimals: int = 2, sign: str = "") -> str:
    return "–" if number is None else f"{number:{sign}z,.{decimals}f}".replace("-", "−")


def signed(number: float | None, decimals: int = 2) -> str:
    return fixed(number, decimals, "+")


def duration(seconds: float) -> str:
    return f"{max(seconds, 1):.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


def thousands(count: int) -> str:
    return f"{count:,}"


def json(value: Any) -> str:
    return to_json(value).decode()


def likeliest(runs: Mapping[str, Any]) -> float:
    """The largest next-word probability of any run, so that their bars share a scale."""
    return float(max(run.next[0].probability for run in runs.values()))


def code_spans(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


templates = Environment(
    loader=FileSystemLoader(Path(__file__).resolve().parent.parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_filters: list[Any] = [percent, probability, fixed, signed, duration, thousands, class_name]
_filters += [json, likeliest, code_spans]
templates.filters |= {function.__name__: function for function in _filters}
templates.globals |= {"UNKNOWN": UNKNOWN, "zip": zip}
