"""What a chart or a table shows can be read, and is what a saved picture shows."""

import pytest
from playwright.sync_api import expect

from .conftest import BARE
from .operating import follow

BROKEN_WORDS = """() => [...document.querySelectorAll("main :is(th, td)")].flatMap(cell => {
    const [texts, broken] = [document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), []];
    while (texts.nextNode()) {
        for (const { 0: word, index } of texts.currentNode.data.matchAll(/\\p{L}+/gu)) {
            const range = new Range();
            range.setStart(texts.currentNode, index);
            range.setEnd(texts.currentNode, index + word.length);
            if (range.getClientRects().length > 1) broken.push(word);
        }
    }
    return broken;
})"""


def test_a_long_heatmap_names_every_word(visit):
    page = visit(f"/attention?text={'she+was+very+happy+' * 24}", 1024, 768)
    for ticks in (".xtick", ".ytick"):
        expect(page.locator(f"#heatmap-real {ticks}:visible")).to_have_count(96)


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.slow
def test_a_heatmap_gives_each_word_the_room_of_its_type(visit, width):
    page = visit(BARE, width)
    for words in (16, 20, 25, 30, 40):
        follow(page, f"/attention?text=acknowledged{'+it' * (words - 1)}")
        for axis in "xy":
            names = page.locator(f"#heatmap-real .{axis}tick text")
            size = names.first.evaluate("name => parseFloat(name.style.fontSize)")
            second, third = (names.nth(at).bounding_box()[axis] for at in (1, 2))
            assert third - second >= size - 0.5, (words, axis)


@pytest.mark.slow
def test_no_word_breaks_inside_a_cell_on_a_phone(visit):
    page = visit(BARE, 360, 640)
    long_words = "?text=notwithstanding+her+disappointment"
    for path in (
        *("/word?word=acquaintance", "/probe", "/axis?words=", "/evidence/counting"),
        *(f"/attention{view}{long_words}" for view in ("", "/steps", "/learn", "/hide")),
        *("/lab", "/lab/pairs", "/lab/anatomy"),
        *("/write", "/write/tokens", "/lab/layers", "/lab/meanings", "/lab/fill", "/lab/copying"),
    ):
        follow(page, path)
        assert page.evaluate(BROKEN_WORDS) == [], path


def test_a_right_to_left_sentence_starts_on_the_right(visit):
    page = visit("/attention?text=הכלב+ראה+חתול")
    for words in (".weighted >> nth=0 >> > label", "#heatmap-real .xtick"):
        first, second, third = (page.locator(words).nth(at).bounding_box()["x"] for at in range(3))
        assert first > second > third, words
