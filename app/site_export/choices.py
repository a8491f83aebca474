"""The controls of a rendered page that choose among a few addresses."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bs4 import Tag

from ..rendering.page import Page
from ..views.declaration import EXPERIMENT
from ..views.site import EXPORTED
from .locations import Location

CHOOSING = "[type=radio], select, [type=range]:not([data-previewed]), button[form=query][name]"
OFFERING = ":is(.examples, .switch) a[data-sets], a.button[data-sets]"


@dataclass(frozen=True)
class Alternative:
    title: str
    location: Location | None
    """None if a site does not keep the page that it leads to."""
    is_current: bool = False


def choices_of(control: Tag, page: Page) -> list[Alternative]:
    """`page` is the view that holds the control."""
    name = str(control.get("name", ""))
    kept = EXPORTED.get(page.view, {}) if page.view else {}

    def after(**changes: Any) -> Location | None:
        if name == EXPERIMENT.name:
            return Location.at(page.links.plain(page.path, **changes))
        for key, value in changes.items():
            values = kept.get(key, ())
            if value is not None and values is not None and value not in values:
                return None
        return Location.at(page.links.here(**changes))

    if control.name == "a":
        return [Alternative(control.text, after(**json.loads(str(control["data-sets"]))))]
    if control.name == "select":
        return [
            Alternative(option.text, after(**{name: option["value"]}), option.has_attr("selected"))
            for option in control.select("option")
        ]
    if control.get("type") == "range":
        values, now = kept.get(name) or (), float(str(control["value"]))
        stops = values if now in values else ()
        return [Alternative(f"{stop:g}", after(**{name: stop}), stop == now) for stop in stops]
    return [Alternative("", after(**{name: control["value"]}), control.has_attr("checked"))]


def locations_offered(root: Tag, page: Page) -> Iterator[Location]:
    for control in root.select(f"{CHOOSING}, {OFFERING}"):
        if control.get("name") != EXPERIMENT.name:  # it lists all that the user has stored
            yield from filter(None, (choice.location for choice in choices_of(control, page)))
