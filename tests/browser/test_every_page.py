import pytest
from axe_playwright_python.sync_playwright import Axe
from fastapi.routing import iter_route_contexts

from wordlens.model.evidence.argument import QUESTIONS

LAB = ("", "/pairs", "/effects", "/order", "/distance", "/anatomy", "/classes")
LESSONS = ("", "/nouns", "/nouns?screen=3", "/nouns/notes", "/nouns/worksheet")
PAGES = [
    *("/?word=happy", "/word", "/probe", "/train", "/experiments", "/versus", "/reference"),
    *(f"/attention{view}" for view in ("", "/steps", "/learn", "/hide")),
    *("/evidence", "/evidence/axis", *(f"/evidence/{doubt}" for doubt in QUESTIONS)),
    *(f"/lab{view}" for view in LAB),
    *(f"/lessons{part}" for part in LESSONS),
    *("/room", "/join", "/room/inbox", "/teacher", "/nowhere"),
]
# A chart is one labelled image to a screen reader, so its thousands of marks need no checking.
RUN_AXE = """() => axe.run({ exclude: [[".plot > *"]] }, { resultTypes: ["violations"] })
    .then(found => found.violations)"""
VISIT = """async path => {
    const main = document.querySelector("script[type=module]").src;
    (await import(new URL("address.js", main))).visit(path);
    await new Promise(done => document.addEventListener("htmx:afterSettle", done, { once: true }));
}"""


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
        page.evaluate(VISIT, path)  # as a link does, without loading the scripts again
        page.drawn()
        problems += violations(page)
        if page.evaluate("document.documentElement.scrollWidth") > width:
            problems.append((path, "scrolls sideways"))
        assert page.url.endswith(path) and page.locator("h1").count() == 1, path
        assert (
            page.locator(".chart:visible").count()
            == page.locator(".plot[aria-label] + .chart-menu").count()
        )
    assert problems == []


def test_the_list_above_has_every_page(client):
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
