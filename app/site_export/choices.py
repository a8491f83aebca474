"""The controls of a rendered page that choose among a few addresses."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bs4 import Tag

from ..rendering.page import Page
from ..views.declaration import EXPERIMENT
from ..views.exported import EXPORTED
from .places import Place

CHOOSING = "[type=radio], select, [type=range]:not([data-previewed]), button[form=query][name]"
OFFERING = ":is(.examples, .switch) a[data-sets], a.button[data-sets]"


@dataclass(frozen=True)
class Choice:
    title: str
    place: Place | None
    """None if it is none that a site keeps."""
    is_current: bool = False


def choices_of(control: Tag, page: Page) -> list[Choice]:
    """`page` is the view that holds the control."""
    name = str(control.get("name", ""))
    if control.name == "a":
        return [Choice(control.text, _after(page, json.loads(str(control["data-sets"]))))]
    if control.name == "select":
        return [
            Choice(it.text, _picking(page, name, str(it["value"])), it.has_attr("selected"))
            for it in control.select("option")
        ]
    if control.get("type") == "range":
        values, now = _kept(page).get(name) or (), float(str(control["value"]))
        offered = values if now in values else ()
        return [Choice(f"{it:g}", _after(page, {name: it}), it == now) for it in offered]
    return [Choice("", _after(page, {name: control["value"]}), control.has_attr("checked"))]


def places_offered(root: Tag, page: Page) -> Iterator[Place]:
    for control in root.select(f"{CHOOSING}, {OFFERING}"):
        if control.get("name") != EXPERIMENT.name:  # it lists all that the user has stored
            yield from (it.place for it in choices_of(control, page) if it.place)


def _kept(page: Page) -> dict[str, Any]:
    return EXPORTED.get(page.view, {}) if page.view else {}


def _picking(page: Page, name: str, value: str) -> Place | None:
    if name == EXPERIMENT.name:
        return Place.at(page.links.plain(page.path, experiment=value))
    return _after(page, {name: value})


def _after(page: Page, changes: dict[str, Any]) -> Place | None:
    kept = _kept(page)
    for name, value in changes.items():
        if value is not None and not (name in kept and (kept[name] is None or value in kept[name])):
            return None
    return Place.at(page.links.here(**changes))
