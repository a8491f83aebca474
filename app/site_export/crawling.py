"""Renders a site's pages, and those that their choices lead to."""

from collections.abc import Iterable
from dataclasses import dataclass

from bs4 import BeautifulSoup, Tag

from ...model.progress import Progress, Report
from ..rendering.page import Page
from ..routes.showing import respond
from ..routes.unattended import unattended
from ..services import Services
from ..views.site import EXPORTED, NEIGHBOURS
from .choices import locations_offered
from .locations import Location

PAGES_A_REPORT = 25
OPTIONAL_MODEL = "[data-optional-model]"
"""The part of a view that a lab model fills, where the rest of the view needs none."""
WORD_SEARCH = "[type=search][name=word]"


@dataclass(frozen=True)
class Rendered:
    page: Page
    html: str

    @property
    def shown(self) -> Page:
        """The view itself, where the page is a lesson's screen."""
        return self.page.nested or self.page

    def needs_server(self, soup: Tag) -> bool:
        page = self.shown
        lacks_its_model = page.lacks and not soup.select_one(OPTIONAL_MODEL)
        is_unanswered = page.error or lacks_its_model or soup.select_one(".needs-key")
        return page.view not in EXPORTED or bool(is_unanswered)


async def crawl(
    services: Services, starts: Iterable[Location], report: Report
) -> dict[Location, Rendered]:
    """A lesson's screen is kept even if its view cannot be, since the lesson runs through it."""
    queue, found = list(dict.fromkeys(starts)), {}
    first, seen = set(queue), set(queue)
    for done, location in enumerate(queue):
        if done % PAGES_A_REPORT == 0:
            report(Progress("Rendering the pages", done / len(queue)))
        page = unattended(services, location.view, location.query, location.lesson)
        rendered = Rendered(page, bytes((await respond(page)).body).decode())
        soup = BeautifulSoup(rendered.html, "html.parser")
        if not rendered.needs_server(soup):
            leads = [lead for lead in locations_offered(soup, rendered.shown) if lead.word is None]
            if soup.select_one(WORD_SEARCH):
                leads.append(Location(NEIGHBOURS, rendered.shown.chosen.name))
            queue += [lead for lead in dict.fromkeys(leads) if lead not in seen]
            seen.update(leads)
        elif not (page.nested and location in first):
            continue
        found[location] = rendered
    return found
