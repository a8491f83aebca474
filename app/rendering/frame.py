"""What the frame around every view needs: the menu, data for the scripts, and share switches."""

import json
from typing import NamedTuple

from cachetools.func import ttl_cache

from ...model.errors import InputError
from ...model.lab.files.model_files import is_downloaded
from ...model.lab.questions import MODEL, ONE_HEAD
from ...model.lab.transformer.recording import TOKEN_LIMIT
from ...model.sentences.search import SET
from ...model.storage import sharing
from ..views.declaration import CHOICES, Query, Section, View
from ..views.parameters import ZOOM
from ..views.site import TABS, TRANSFORMER, VIEWS
from .links import Links
from .page import Page


class Link(NamedTuple):
    name: str
    address: str
    is_current: bool
    keeps: str
    """The parameters that it takes along, for a browser whose address is ahead of its page."""
    hint: str | None = None


def sections(page: Page) -> tuple[Link, ...]:
    return tuple(_section(page, section, tabs[0]) for section, tabs in TABS.items())


def _section(page: Page, section: Section, first: View) -> Link:
    here = page.view
    is_open = here is not None and here.section is section
    shares_step = here and here.shares_step and first.shares_step and not is_open
    shared = page.links.step if shares_step else {}
    return _link(page, first, section.name, is_open, shared)._replace(hint=section.question)


def tabs(page: Page) -> tuple[Link, ...]:
    here = page.view
    if not (here and here.section and here.has_tab and len(TABS[here.section]) > 1):
        return ()
    return tuple(
        _link(page, view, view.name, view is (here.under or here), page.links.shared_with(view))
        for view in TABS[here.section]
    )


def further(page: Page) -> tuple[Link, ...]:
    """The rarer views that share this one's tab, each named by its question."""
    here = page.view
    rarer = (view for view in VIEWS if here and view.asks and view.under is (here.under or here))
    return tuple(
        _link(page, view, view.asks, False, page.links.shared_with(view))
        for view in rarer
        if view is not here
    )


def _link(page: Page, view: View, name: str, is_current: bool, shared: Query) -> Link:
    sentence = {} if view.sentence in shared else _sentence_for(page, view)
    keeps = [name for name in shared if name not in sentence]
    if page.view and sentence and view.sentence == page.view.sentence:
        keeps.append(view.sentence)
    address = page.links.url(view.path, **{**shared, **sentence})
    return Link(name, address, is_current, _keeps(page.links, *keeps))


def _sentence_for(page: Page, view: View) -> dict[str, str]:
    """The reader's sentence as another view takes it, unless that view could not answer it."""
    typed = page.query.get(page.view.sentence, [""])[-1] if page.view else ""
    if not view.sentence or not 0 < len(typed.split()) <= TOKEN_LIMIT:
        return {}
    sentence = {view.sentence: typed}
    in_lab = view.section is TRANSFORMER.section
    if not in_lab or has_usual_model():
        return sentence
    return sentence | {MODEL.name: ONE_HEAD} if TRANSFORMER in (view, view.under) else {}


@ttl_cache(1, ttl=1)
def has_usual_model() -> bool:
    """Checking its files takes as long as a page's own work, and a link may be a second late."""
    return is_downloaded(MODEL.default)


def _keeps(links: Links, *shared: str) -> str:
    """A choice that turned out not to exist is left behind."""
    sound = (
        choice.name
        for choice in CHOICES
        if (choice.name in links.query) == (choice.name in links.carried)
    )
    return " ".join([*sound, *shared])


def script_data(page: Page) -> dict[str, str]:
    """Attributes for the element that holds the view, from which its scripts work."""
    try:
        zooms = [zoom.split("_") for zoom in ZOOM.read(page.query)]
    except InputError:
        zooms = []  # the page says so
    takes = page.view.takes if page.view else {}
    subject = takes[MODEL.name].read(page.query) if MODEL.name in takes else page.chosen.name
    if SET.name in takes:
        subject = SET.read(page.query) or page.listings.school_facts
    return {
        "data-outdates": json.dumps(page.view.outdates if page.view else {}),
        "data-zoom": json.dumps({name: list(map(float, edges)) for name, *edges in zooms}),
        "data-subject": subject,
        "data-omitted": " ".join(sorted(page.omitted)),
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
