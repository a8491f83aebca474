"""Whatever is picked or copied fits a small projector, in type that the back row can read."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from wordlens.app.views.site import FOR_LESSONS

from .conftest import browsing
from .operating import HURRIED, follow

PRESENTING = "if (location.host) sessionStorage.presenting = 'yes';"
FITS = """() => {
    const root = document.documentElement;
    const type = parseFloat(getComputedStyle(root).fontSize);
    return root.scrollHeight <= innerHeight && root.scrollWidth <= innerWidth && type > 14.5;
}"""
LONGEST = (
    "Yesterday Siobhan said that her brother was unhappy because the quokka had eaten all of his "
    "birthday cake, so he went into the garden and played Minecraft under the old tree for hours"
)


@pytest.fixture(scope="module")
def page(tabs, site):
    with browsing(tabs) as start:
        yield start(site, "/lessons", 1024, 768, PRESENTING)


@pytest.fixture
def save_lesson(site):
    file = site.home / "lessons/mine.toml"
    yield lambda screens: file.write_text(f'title = "Mine"\n{screens}', "utf-8")
    file.unlink()


@pytest.mark.slow
@pytest.mark.parametrize("view", FOR_LESSONS)
def test_every_view_fits_as_it_is_copied(page, save_lesson, view):
    copy = page.request.get("/share", params={"view": view, "as": "screen"})
    save_lesson(BeautifulSoup(copy.text(), "html.parser").select_one("#code").text)
    follow(page, "/lessons/mine")
    assert page.evaluate(FITS)


def test_a_screen_with_too_much_stays_legible_and_is_scrolled_through(page, save_lesson):
    view = json.dumps("/word?show=neighbours,probe,next,lines")
    save_lesson(f'[[screen]]\ntitle = "Tall"\nview = {view}\n[[screen]]\ntitle = "End"')
    follow(page, "/lessons/mine")
    assert page.evaluate("parseFloat(getComputedStyle(document.body).fontSize)") > 14.5
    page.keyboard.press("p")
    expect(page.locator("body")).to_have_css("font-size", "16px")
    page.keyboard.press("p")
    page.keyboard.press("PageDown")
    expect(page.locator(".lines li").last).to_be_in_viewport()
    page.keyboard.press("PageDown")
    expect(page.locator(".lesson h1")).to_have_text("End")


def test_a_picked_word_or_sentence_fits(browse, classroom):
    teacher = browse(classroom, f"/room?key={classroom.key}", 1024, 768, PRESENTING + HURRIED)
    teacher.request.post("/api/room/join")
    for text in ("sister", "She was very happy to see her old friend again", LONGEST):
        sent = teacher.request.post("/api/room/send", data={"text": text}).json()
        teacher.request.post(f"/room/inbox/{sent['id']}", form={"shown": "true"})
        expect(teacher.locator("main :is(input, textarea)").first).to_have_value(
            re.compile(text[:20])
        )
        teacher.drawn()
        assert teacher.evaluate(FITS), text
    teacher.request.post("/room/empty")
