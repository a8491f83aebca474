"""The words written on a drawing can be read."""

from itertools import combinations
from urllib.parse import quote

from .conftest import BARE
from .operating import follow, saved

BOXES = """() => [...document.querySelectorAll(".plot")].map(plot =>
    [...plot.querySelectorAll(".annotation-text")].filter(text => text.textContent)
        .map(text => text.getBoundingClientRect().toJSON()))"""
# Whatever font this machine has, its letters become about a third larger at the same font size.
LARGE_FONT = """const sheet = new CSSStyleSheet();
    sheet.replaceSync("svg text { font-size-adjust: 0.72 }");
    document.adoptedStyleSheets = [sheet];"""
HEIGHT_ON_A_MAP = """async word => {
    const main = document.querySelector("script[type=module]").src;
    const { sizeOf } = await import(new URL("map-labels.js", main));
    return sizeOf(word, { size: 20, weight: 400, family: "sans-serif" })[1];
}"""
SUMS = (
    "king - man + woman",
    "man - man + man",
    "disappointment - acquaintance + circumstances",
    "king - man + woman - old + young + good - bad + sister",
)


def test_no_word_lies_on_another_on_a_phone(visit):
    page = visit(BARE, 360)
    pairs = ("word=happy&second=happy", "word=disappointment&second=circumstances")
    for address in (
        *(f"/arithmetic?experiment=reference&sum={quote(text)}" for text in SUMS),
        *(f"/word?experiment=reference&{pair}" for pair in pairs),
        "/axis?experiment=reference&start=disappointment&end=circumstances&words=acquaintance",
    ):
        follow(page, address)
        assert_apart(page.evaluate(BOXES), address)


def test_labels_keep_apart_in_a_font_that_is_wider_and_taller(browse, site):
    page = browse(site, BARE, 360, before=LARGE_FONT)
    for address in (
        f"/arithmetic?experiment=reference&sum={quote(SUMS[2])}",
        "/axis?experiment=reference&start=common&end=women&words=acquaintance",
        "/attention/steps?stage=scores",
    ):
        follow(page, address)
        assert_apart(page.evaluate(BOXES), address)


def test_labels_keep_apart_in_a_saved_picture(browse, site):
    page = browse(site, f"/arithmetic?experiment=reference&sum={quote(SUMS[1])}")
    picture = saved(page, "sum-real", "Save as SVG")
    page.set_content(f"<div class='plot'>{picture.content.decode()}</div>")
    assert_apart(page.evaluate(BOXES), picture.name)


def test_a_word_with_tall_letters_gets_a_taller_box_on_the_map(visit):
    page = visit(BARE)
    sea, sky, tall = (page.evaluate(HEIGHT_ON_A_MAP, word) for word in ("sea", "sky", "ẪN"))
    assert sea == sky < tall


def assert_apart(charts, where):
    assert max(map(len, charts)) >= 2, where
    for a, b in (pair for boxes in charts for pair in combinations(boxes, 2)):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert across <= 0 or down <= 0, where
