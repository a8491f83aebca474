import pytest

from wordlens.app.views.site import VIEWS

from .accessibility import violations
from .conftest import BARE, browsing
from .operating import follow, unfold

PAGES = [
    *(view.example for view in VIEWS),
    "/?space=everyday&labels=topics&projection=own&region=hAAAAA&words=cat+dog+pizza+qqq",
    "/transformer?model=one-head&stage=attention&sums=true",
    "/sentences/map?text=Which+birds+can+fly%3F&row=3",
    *(
        "/write/ask?discovery=2&score=real-agrees",
        "/write/ask?discovery=3&hidden=3&hidden=7&hidden=9",
    ),
    *("/?word=happy", "/?word=sis", "/lessons/nouns?screen=3", "/train?corpus=own", "/nowhere"),
]


@pytest.fixture(scope="module", params=[(360, "light"), (1280, "dark")], ids=["phone", "laptop"])
def page(request, tabs, classroom):
    width, scheme = request.param
    with browsing(tabs) as start:
        page = start(classroom, f"/teacher?key={classroom.key}", width, scheme=scheme)
        page.request.post("/room/empty")
        yield page


@pytest.mark.slow
@pytest.mark.parametrize("path", PAGES)
def test_every_page_is_accessible_and_fits_its_width(page, path):
    follow(page, path)
    unfold(page)
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    address = page.url.partition("?at=")[0]  # the inbox adds the moment that it lists
    assert address.endswith(path) and page.locator("h1").count() == 1
    charts = page.locator(".chart:visible").count()
    assert page.locator(".plot[aria-label] + .chart-menu").count() == charts


@pytest.mark.slow
def test_a_long_sentence_does_not_widen_a_phone(visit):
    page = visit(BARE, 360)
    for view in ("", "/steps", "/learn", "/hide"):
        follow(page, f"/attention{view}?text={'w' * 40}+{'she+was+happy+' * 31}")
        assert page.locator("[name=position], [name=hidden]").count() == 94
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view
