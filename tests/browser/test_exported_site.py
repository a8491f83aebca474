"""An exported site, behind a plain file server and under a path."""

import json
import re
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from wordlens.app.classroom import lesson_folders
from wordlens.app.classroom.lesson_folders import open_lesson
from wordlens.app.cli.arguments import main
from wordlens.app.site_export import word_packs
from wordlens.app.site_export.locations import Location
from wordlens.app.views import site as views
from wordlens.app.views.site import EXPORTED
from wordlens.model.storage.library import Library

from ..fixtures.file_server import hosted
from ..fixtures.samples import tiny_experiment
from .accessibility import violations
from .conftest import BLANK
from .operating import assert_as_fresh, on_map, operate

pytestmark = pytest.mark.slow  # exporting a site renders every view

PATH = "/course/week 1/"
LESSON = """\
title = "Mine <b>"
[[screen]]
title = "Roll"
view = "/write?text=She+was&words=5&slip=1&show=controls,odds,lab,plain"
[[screen]]
title = "Unstored"
view = "/lab/order?text=words+of+my+own&show=main"
"""
WORKING = "a[href], [data-presents], [data-play], [data-previewed], .look-up input, .look-up button"
WORKING += ", details > summary"


@contextmanager
def smaller(kept):
    """With fewer choices, lessons and words than a real one, which takes most of a minute."""
    all_words = word_packs.words_of
    with pytest.MonkeyPatch.context() as patch:
        for view in [view for view in EXPORTED if view not in kept]:
            patch.setitem(EXPORTED, view, {})
        patch.setattr(lesson_folders, "SHIPPED_LESSONS", ("tour", "nouns"))
        patch.setattr(word_packs, "words_of", lambda *asked: all_words(*asked)[:200])
        yield patch


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    root, library = tmp_path_factory.mktemp("host"), Library(tmp_path_factory.mktemp("home"))
    library.save(replace(tiny_experiment(), name="private-book"))
    (library.home / "lessons").mkdir()
    (library.home / "lessons/my own.toml").write_text(LESSON, "utf-8")
    folder = root / PATH.strip("/")
    with smaller(kept=(views.TOKENS, views.LEARN, views.WRITE)) as patch:
        patch.setitem(EXPORTED, views.WRITE, {"temperature": (0, 0.7), "seed": (0, 1)})
        patch.setitem(EXPORTED, views.TRANSFORMER, {"stage": ("tokens",)})
        options = ("--format", "site", "--out", str(folder), "--home", str(library.home))
        assert main(["export", "reference", *options]) == 0
    with hosted(root) as url:
        yield SimpleNamespace(url=url, folder=folder)


def test_every_page_has_only_controls_that_work_and_files_that_are_there(exported):
    files = {file.name for file in exported.folder.iterdir()}
    assert files == {*json.loads((exported.folder / "wordlens-site.json").read_text())} | {
        "wordlens-site.json"
    }
    for name in sorted(file for file in files if file.endswith(".html")):
        text = (exported.folder / name).read_text("utf-8")
        soup = BeautifulSoup(text, "lxml")
        controls = soup.select("a, button, input, select, textarea, summary")
        assert [control for control in controls if not control.css.match(WORKING)] == [], name
        assert all(fold.summary.find_next_sibling() for fold in soup.select("details")), name
        named = re.findall(r' (?:href|src|action|data-frames|data-words)="([^"?#]+)', text)
        assert set(named) <= files, name
        assert not re.search(r" hx-|data-polls|Warning|private-book", text), name
    for view in (view for view in EXPORTED if view.has_tab and view is not views.MAP):
        assert Location.at(view.path).file in files, view.path
    assert "lines of four novels" in " ".join((exported.folder / "about.html").read_text().split())


def test_the_map_plays_and_zooms_and_its_address_keeps_both(browse, exported):
    page, other = browse(exported, PATH), browse(exported, BLANK)
    trained = on_map(page, "real.x[0]")
    for kind in ("button Play", "map zoom"):
        operate(page, kind)
        assert_as_fresh(page, other)
    assert re.search(r"step=\d+.*zoom=map", page.url)
    page.go_back()
    assert page.locator(".player output").inner_text() != "training step 4,000"
    assert on_map(page, "real.x[0]") != trained
    assert violations(page) == []

    page.goto(PATH)
    x, y = on_map(page, "[real.x, real.y].map(axis => axis[map.words.indexOf('emma')])")
    page.locator("#map-real canvas").click(position={"x": x, "y": y})
    expect(page).to_have_url(re.compile(r"word-\w+\.html\?word=\w+"))


def test_a_word_is_looked_up_as_the_app_shows_it(browse, exported, site):
    page, other = browse(exported, PATH, 360, 640), browse(exported, BLANK)
    page.fill(".look-up input", " EMMA.")
    page.press(".look-up input", "Enter")
    app = browse(site, "/word?word=emma&experiment=reference")
    for part in (".finding", "#result .bars", ".lines", ".said-first", ".fold .bars"):
        expect(page.locator(part)).to_have_text(
            app.locator(part).all_text_contents(), use_inner_text=False
        )
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.fill(".look-up input", "sistr")
    page.click(".look-up button")
    expect(page.locator("#result .error")).to_contain_text("“sistr” is not among the 200 words")
    page.click("#result .error >> text=sister")
    expect(page).to_have_url(re.compile("word=sister"))
    other.goto(page.url)
    for each in (page, other):
        expect(each.locator(".finding")).to_contain_text("“sister”")
        expect(each.locator(".look-up input")).to_have_value("sister")
    page.go_back()
    expect(page.locator("#result .error")).to_be_visible()


def test_the_tour_keeps_its_example_and_a_term_leads_to_the_glossary_and_back(browse, exported):
    page = browse(exported, PATH + Location.at("/lessons").file, 360, 640)
    page.click("text=Take the five-minute tour")
    page.click(".own-sentence .examples a")
    tour = open_lesson(Library(), "tour")
    expect(page.locator(".own-sentence .fixed")).to_have_text(tour.examples[0])
    page.click("a.defined >> text=tokens")
    page.click("text=See all the terms")
    expect(page.locator(":target")).to_contain_text("token")
    page.click("text=Back to the lesson")
    for screen in tour.screen[:-1]:
        expect(page.locator(".idea h1")).to_have_text(screen.title)
        assert "cannot show" not in page.inner_text(".view")
        assert tour.examples[0].split()[1] in page.inner_html(".view")
        page.click(".turning >> text=Next")
    page.click("text=Finish")
    expect(page.locator("#one-hour")).to_be_visible()
    expect(page.locator(".way-back")).to_be_hidden()


def test_lessons_and_examples_run_and_say_what_needs_the_full_app(browse, exported):
    page = browse(exported, PATH + Location.at("/lessons/nouns?screen=3").file, 360, 640)
    page.keyboard.press("PageDown")
    expect(page.locator("#map-real canvas")).to_be_visible()
    page.fill(".look-up input", "emma")
    page.click(".look-up button")
    for step in ("#result a.word", ".sections >> text=Attention", ".tabs >> text=Learn"):
        page.click(step)
    expect(page).to_have_title(re.compile("Learn"))
    page.reload()
    page.click("text=Back to the lesson")
    page.click("text=Next")
    page.click("text=just see the answer")
    page.click("text=Next")
    expect(page.locator(".lesson .notice")).to_contain_text("a recording of the training")

    page.click(".sections >> text=Lessons")
    page.click(".activities >> text=Mine <b>")
    for control in ("Roll again", "0"):
        written = page.locator(".written").first.inner_text()
        if control == "0":
            page.click(".view summary")
        page.click(f".view >> text='{control}'")
        expect(page.locator(".written").first).not_to_have_text(written, use_inner_text=True)
    expect(page.locator("[data-optional-model]")).to_contain_text("no stored result")
    page.click("text='Next'")
    expect(page.locator(".view")).to_contain_text("cannot show this step")
    page.click(".view >> text=get the full app")
    expect(page.locator("h1")).to_contain_text("a copy of Wordlens")

    for step in (".sections >> text=Lab", "text=Next step"):
        page.click(step)
    expect(page.locator("h1")).to_contain_text("the text is cut into 14 tokens")

    for step in (".sections >> text=Write", ".tabs >> text=Tokens", "text=a number"):
        page.click(step)
    expect(page.locator("main .fixed")).to_contain_text("1234567")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert violations(page) == []
