import pytest
from axe_playwright_python.sync_playwright import Axe

from wordlens.model.evidence.argument import QUESTIONS

PAGES = [
    *("/?word=happy", "/word", "/probe", "/train", "/experiments", "/versus", "/reference"),
    *(f"/attention{view}" for view in ("", "/steps", "/learn", "/hide")),
    *("/evidence", "/evidence/axis", *(f"/evidence/{doubt}" for doubt in QUESTIONS)),
    *(f"/lab{view}" for view in ("", "/pairs", "/effects", "/order", "/distance", "/anatomy", "/classes")),
    *(f"/lessons{part}" for part in ("", "/nouns", "/nouns?screen=3", "/nouns/notes", "/nouns/worksheet")),
    *("/room", "/join", "/room/inbox", "/teacher", "/nowhere"),
]  # fmt: skip
# A chart is one labelled image to a screen reader, so its thousands of marks need no checking.
OUTSIDE_CHARTS = {"exclude": [[".plot > *"]]}


def violations(page):
    found = Axe().run(page, context=OUTSIDE_CHARTS).response["violations"]
    serious = (it for it in found if it["impact"] in ("serious", "critical"))
    return [(page.url, it["id"], it["nodes"][0]["html"][:200]) for it in serious]


@pytest.mark.parametrize(("width", "scheme"), [(360, "light"), (1280, "dark")])
def test_every_page_is_accessible_and_fits_its_width(browse, classroom, width, scheme):
    page = browse(classroom, f"/?key={classroom.key}", width, color_scheme=scheme)
    problems = []
    for path in PAGES:
        page.goto(path)
        page.drawn()
        problems += violations(page)
        if page.evaluate("document.documentElement.scrollWidth") > width:
            problems.append((path, "scrolls sideways"))
        assert page.locator("h1").count() == 1, path
        assert page.locator(".chart").count() == page.locator(".plot[aria-label] + .chart-menu").count()
    assert problems == []


def test_the_list_above_has_every_page(client):
    from fastapi.routing import iter_route_contexts

    routes = {it.path for it in iter_route_contexts(client.app.routes) if "GET" in it.methods}
    pages = {it for it in routes if not it.startswith("/api/") and "{" not in it}
    parts = {"/healthz", "/openapi.json", "/word/completions", "/lab/anatomy/paths", "/room/tally"}
    assert pages - {path.partition("?")[0] for path in PAGES} == parts | {"/room/question"}


def test_a_long_sentence_does_not_widen_a_phone(browse, site):
    page = browse(site, width=360)
    for view in ("", "/steps", "/learn", "/hide"):
        page.goto(f"/attention{view}?text={'w' * 40}+{'she+was+happy+' * 31}")
        page.drawn()
        assert page.locator("[name=position], [name=hidden]").count() == 94
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view
