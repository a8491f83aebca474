"""The controls of a rendered page that choose among a few addresses."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..rendering.page import Page
from ..views.declaration import EXPERIMENT
from ..views.site import EXPORTED
from .elements import Element, select
from .locations import Locate, Location

CHOOSING = (
    "input[type=radio], select, input[type=range]:not([data-previewed]), button[form=query][name]"
)
OFFERING = ":is(.examples, .switch) a[data-sets], a.button[data-sets]"


@dataclass(frozen=True)
class Alternative:
    title: str
    location: Location | None
    """None if a site does not keep the page that it leads to."""
    is_current: bool = False


def choices_of(control: Element, page: Page, locate: Locate) -> list[Alternative]:
    """`page` is the view that holds the control."""
    name = str(control.get("name", ""))
    kept = EXPORTED.get(page.view, {}) if page.view else {}

    def after(**changes: Any) -> Location | None:
        if name == EXPERIMENT.name:
            return locate(page.links.plain(page.path, **changes))
        for key, value in changes.items():
            values = kept.get(key, ())
            if value is not None and values is not None and value not in values:
                return None
        return locate(page.links.here(**changes))

    if control.tag == "a":
        return [Alternative("", after(**json.loads(control.get("data-sets"))))]
    if control.tag == "select":
        return [
            Alternative(one.text or "", after(**{name: one.get("value")}), "selected" in one.attrib)
            for one in control.iter("option")
        ]
    if control.get("type") == "range":
        values, now = kept.get(name) or (), float(control.get("value"))
        stops = values if now in values else ()
        return [Alternative(f"{stop:g}", after(**{name: stop}), stop == now) for stop in stops]
    return [Alternative("", after(**{name: control.get("value")}), "checked" in control.attrib)]


def locations_offered(root: Element, page: Page, locate: Locate) -> Iterator[Location]:
    for control in select(root, f"{CHOOSING}, {OFFERING}"):
        if control.get("name") != EXPERIMENT.name:  # it lists all that the user has stored
            choices = choices_of(control, page, locate)
            yield from filter(None, (choice.location for choice in choices))
