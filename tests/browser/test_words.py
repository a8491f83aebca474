"""The words written on a drawing can be read."""

from itertools import combinations
from urllib.parse import quote

from .operating import follow

BOXES = """() => [...document.querySelectorAll(".plot")].map(plot =>
    [...plot.querySelectorAll(".annotation-text")].filter(it => it.textContent)
        .map(it => it.getBoundingClientRect().toJSON()))"""
SUMS = (
    "king - man + woman",
    "man - man + man",
    "disappointment - acquaintance + circumstances",
    "king - man + woman - old + young + good - bad + sister",
)


def test_no_word_lies_on_another_on_a_phone(browse, site):
    page = browse(site, "/reference", 360)
    pairs = ("word=happy&second=happy", "word=disappointment&second=circumstances")
    for address in (
        *(f"/arithmetic?sum={quote(it)}" for it in SUMS),
        *(f"/word?{it}" for it in pairs),
        "/axis?start=disappointment&end=circumstances&words=acquaintance",
    ):
        follow(page, address)
        charts = page.evaluate(BOXES)
        assert len(charts[0]) >= 2, address
        for a, b in (pair for boxes in charts for pair in combinations(boxes, 2)):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            assert across <= 0 or down <= 0, address
