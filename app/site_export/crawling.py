"""Renders a site's pages, and those that their choices lead to."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...model.progress import Progress, Report
from ..rendering.page import Page
from ..routes.showing import respond
from ..routes.unattended import unattended
from ..services import Services
from ..views.site import EXPORTED, NEIGHBOURS
from .choices import locations_offered
from .elements import Element, parsed, select
from .locations import Locate, Location

PAGES_A_REPORT = 25
OPTIONAL_MODEL = "[data-optional-model]"
"""The part of a view that a lab model fills, where the rest of the view needs none."""
WORD_SEARCH = "input[type=search][name=word]"


@dataclass(frozen=True)
class Rendered:
    page: Page
    html: str

    @property
    def shown(self) -> Page:
        """The view itself, where the page is a lesson's screen."""
        return self.page.nested or self.page

    def needs_server(self, root: Element) -> bool:
        page = self.shown
        lacks_its_model = page.lacks and not select(root, OPTIONAL_MODEL)
        is_unanswered = page.error or lacks_its_model or select(root, ".needs-key")
        return page.view not in EXPORTED or bool(is_unanswered)


async def crawl(
    services: Services, starts: Iterable[Location], locate: Locate, report: Report
) -> dict[Location, Rendered]:
    """A lesson's screen is kept even if its view cannot be, since the lesson runs through it."""
    queue, found = list(dict.fromkeys(starts)), {}
    first, seen = set(queue), set(queue)
    for done, location in enumerate(queue):
        if done % PAGES_A_REPORT == 0:
            report(Progress("Rendering the pages", done / len(queue)))
        page = unattended(
            services, location.view, location.asked(services.library), location.lesson
        )
        rendered = Rendered(page, bytes((await respond(page)).body).decode())
        root = parsed(rendered.html)
        if not rendered.needs_server(root):
            view = select(root, ".view")[0] if page.nested else root
            for left_out in select(view, ".needs-server"):
                left_out.drop_tree()
            offered = locations_offered(view, rendered.shown, locate)
            leads = [lead for lead in offered if lead.word is None]
            if select(view, f"{WORD_SEARCH}, div[data-tool]"):
                leads.append(Location(NEIGHBOURS, rendered.shown.chosen.name))
            queue += [lead for lead in dict.fromkeys(leads) if lead not in seen]
            seen.update(leads)
        elif not (page.nested and location in first):
            continue
        found[location] = rendered
    return found
