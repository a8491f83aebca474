"""Results as a notebook shows them: the finding, then the figures in tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from html import escape
from typing import Any

from .numbers import fixed, thousands

MOST_ROWS = 20


class Readable:
    """A mixin for dataclasses. It leaves out any field with `repr=False`."""

    def _repr_html_(self) -> str:
        named = _named(self)
        finding = named.pop("finding", None)
        return (f"<p><b>{escape(finding)}</b></p>" if finding else "") + _sections(named)


def _named(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record) if field.repr}


def _html(value: Any) -> str:
    if is_dataclass(value):
        return _sections(_named(value))
    if isinstance(value, Mapping):
        if all(map(is_dataclass, value.values())):  # runs, which stand side by side
            return _table(value, [map(_html, value.values())])
        return _sections(value)
    if isinstance(value, list | tuple):
        return _listed(value)
    if isinstance(value, float):
        return fixed(value, 3)
    return thousands(value) if type(value) is int else escape("" if value is None else str(value))


def _sections(named: Mapping[str, Any]) -> str:
    filled = {name: value for name, value in named.items() if value not in (None, [], (), {})}
    rows = (f"<tr>{_heading(name)}{_cell(_html(value))}</tr>" for name, value in filled.items())
    return f"<table>{''.join(rows)}</table>"


def _listed(items: Sequence[Any]) -> str:
    shown, left = items[:MOST_ROWS], len(items) - MOST_ROWS
    more = f" and {left:,} more" if left > 0 else ""
    if shown and all(map(is_dataclass, shown)):
        return _table(_named(shown[0]), (map(_html, _named(row).values()) for row in shown)) + more
    between = "<br>" if any(isinstance(cell, list | tuple) for cell in shown) else ", "
    return between.join(map(_html, shown)) + more


def _table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    return f"<table><tr>{''.join(map(_heading, headings))}</tr>{body}</table>"


def _heading(name: str) -> str:
    return f'<th style="text-align:left;vertical-align:top">{escape(name.replace("_", " "))}</th>'


def _cell(html: str) -> str:
    return f'<td style="text-align:left;vertical-align:top">{html}</td>'
