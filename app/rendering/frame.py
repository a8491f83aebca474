"""What the frame around every view needs: data for the scripts, and the share switches."""

import json

from ...model.errors import InputError
from ...model.lab.questions import MODEL
from ...model.storage import sharing
from ..views.parameters import ZOOM
from .page import Page


def script_data(page: Page) -> dict[str, str]:
    """Attributes for the element that holds the view, from which its scripts work."""
    try:
        zooms = [zoom.split("_") for zoom in ZOOM.read(page.query)]
    except InputError:
        zooms = []  # the page says so
    model = page.view.takes.get(MODEL.name) if page.view else None
    return {
        "data-outdates": json.dumps(page.view.outdates if page.view else {}),
        "data-zoom": json.dumps({name: list(map(float, edges)) for name, *edges in zooms}),
        "data-subject": model.read(page.query) if model else page.chosen.name,
    }


def own_work(page: Page, name: str, label_set: str | None = None) -> sharing.OwnWork | None:
    """For its share switch, which the teacher gets wherever other people can visit."""
    if not (page.visitor.has_key and page.services.settings.needs_key):
        return None
    return sharing.own_work(page.library, name, label_set)


def unshared_work(page: Page) -> list[sharing.OwnWork]:
    """What the teacher would have to share before the room could follow them here."""
    is_teachers = page.visitor.has_key and page.view is not None
    return page.services.unshared_at(page.links.bare) if is_teachers else []
