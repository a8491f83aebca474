import pytest
from axe_playwright_python.sync_playwright import Axe

from wordlens.app.views.site import VIEWS

from .operating import follow

PAGES = [
    *(view.example or view.path for view in VIEWS),
    "/?space=everyday&labels=topics&projection=own&region=hAAAAA&words=cat+dog+pizza+qqq",
    *("/?word=happy", "/?word=sis", "/lessons/nouns?screen=3", "/train?corpus=own", "/nowhere"),
]
# A chart is one labelled image to a screen reader, so its thousands of marks need no checking.
RUN_AXE = """() => axe.run({ exclude: [[".plot > *"]] }, { resultTypes: ["violations"] })
    .then(found => found.violations)"""


def violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    serious = (it for it in page.evaluate(RUN_AXE) if it["impact"] in ("serious", "critical"))
    return [(page.url, it["id"], it["nodes"][0]["html"][:200]) for it in serious]


@pytest.mark.parametrize(("width", "scheme"), [(360, "light"), (1280, "dark")])
def test_every_page_is_accessible_and_fits_its_width(browse, classroom, width, scheme):
    page = browse(classroom, f"/teacher?key={classroom.key}", width, color_scheme=scheme)
    page.request.post("/room/empty")
    problems = []
    for path in PAGES:
        follow(page, path)
        problems += violations(page)
        if page.evaluate("document.documentElement.scrollWidth") > width:
            problems.append((path, "scrolls sideways"))
        address = page.url.partition("?at=")[0]  # the inbox adds the moment that it lists
        assert address.endswith(path) and page.locator("h1").count() == 1, path
        assert (
            page.locator(".chart:visible").count()
            == page.locator(".plot[aria-label] + .chart-menu").count()
        )
    assert problems == []


def test_a_long_sentence_does_not_widen_a_phone(browse, site):
    page = browse(site, width=360)
    for view in ("", "/steps", "/learn", "/hide"):
        page.goto(f"/attention{view}?text={'w' * 40}+{'she+was+happy+' * 31}")
        page.drawn()
        assert page.locator("[name=position], [name=hidden]").count() == 94
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view
