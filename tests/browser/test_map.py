"""The map of words, as a person works it."""

import csv
import re
from itertools import combinations
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from wordlens.model.text.english import everyday_words

from .conftest import BARE, BLANK
from .operating import assert_as_fresh, follow, on_map, saved

EVERYDAY = "/?space=everyday&labels=topics"
OWN = f"{EVERYDAY}&projection=own&left=disadvantage+poor&right=internationally+rich"
NAMED = "[real, control].map(scene => scene.labels.map(label => [label.text, label.box]))"
# The words in sight, apart from the menus and those that are drawn on the maps.
FIRST_WORDS = """() => [...document.querySelectorAll("main :not(nav *, .word-map *, .unseen)")]
    .filter(part => part.checkVisibility() && part.getBoundingClientRect().top < innerHeight)
    .flatMap(part => [part.placeholder, ...[...part.childNodes].map(node => node.nodeValue)])
    .flatMap(text => text?.match(/\\S*\\w\\S*/g) ?? [])"""


def address(page):
    page.drawn()
    return parse_qs(urlsplit(page.url).query)


def place(page, run, x, y):
    canvas = page.locator(f"#map-{run} canvas")
    canvas.evaluate("canvas => canvas.scrollIntoView({ block: 'nearest' })")
    box = canvas.bounding_box()
    return box["x"] + x, box["y"] + y


def drag(page, run, *points):
    page.mouse.move(*place(page, run, *points[0]))
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*place(page, run, *point), steps=2)
    page.mouse.up()


def assert_apart(labels):
    for (one, (x, y, w, h)), (other, (x2, y2, w2, h2)) in combinations(labels, 2):
        assert min(x + w, x2 + w2) <= max(x, x2) or min(y + h, y2 + h2) <= max(y, y2), (one, other)


@pytest.mark.parametrize(("width", "height"), [(390, 844), (1024, 768)])
def test_the_first_screen_has_the_map_play_the_tour_and_few_words(visit, width, height):
    page = visit(BARE, width)
    page.set_viewport_size({"width": width, "height": height})
    follow(page, "/")
    for part in ("h1", "#map-real", "[data-play]", "main a[href='/lessons/tour']"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator("#map-shuffled")).to_be_in_viewport(ratio=0.5)
    words = page.evaluate(FIRST_WORDS)
    assert "chatbots" in words and len(words) <= 50, words
    assert not any("%" in word for word in words)
    named = {word for word, _ in on_map(page, NAMED)[0]}
    assert len(named) >= 12 and named <= everyday_words().keys()


def test_dragging_and_playing_wait_for_no_reply(browse, site):
    page = browse(site)
    trained = on_map(page, "real.x[0]")
    page.route("**/*", lambda route: None)  # no request is answered
    page.evaluate("""() => {
        const slider = Object.assign(document.querySelector("#step"), { value: 0 });
        slider.dispatchEvent(new Event("input", { bubbles: true }));
    }""")
    expect(page.locator("[data-measure=neighbours] [data-series=real]")).to_have_text("34%")
    expect(page.locator("h1")).to_contain_text("its map of words is completely random")
    assert on_map(page, "real.x[0]") != trained
    page.click("[data-play]")
    expect(page.locator("output")).not_to_have_text("training step 0")
    expect(page.locator("h1")).to_contain_text("a small model is making this map")


def test_it_has_its_words_before_plotly_arrives(browse, site):
    page = browse(site, BLANK)
    page.route("**/plotly.min.js", lambda route: None)
    page.goto("/", wait_until="commit")
    expect(page.locator("#map-real canvas")).to_have_attribute("aria-label", re.compile("1,320"))
    assert page.evaluate("'Plotly' in window") is False


@pytest.mark.parametrize("width", [360, 1280])
def test_both_maps_name_the_same_words_and_none_covers_another(visit, width):
    page = visit(BARE, width)
    for path in (
        "/?step=0",
        "/?experiment=tuned&step=0",
        EVERYDAY,
        f"{EVERYDAY}&projection=umap",
        OWN,
    ):
        follow(page, path)
        real, control = on_map(page, NAMED)
        assert len(real) >= 10, path
        assert [word for word, _ in real] == [word for word, _ in control], path
        assert_apart(real)
        assert_apart(control)


def test_zooming_by_any_means_names_every_mark_in_the_end(visit, other):
    page = visit(EVERYDAY)
    canvas, scales = page.locator("#map-real canvas"), [on_map(page, "real.view.scale")]
    ways = (
        lambda: page.click("#map-shuffled [title='Zoom in']"),
        lambda: canvas.press("+"),
        lambda: (page.mouse.move(*place(page, "real", 200, 180)), page.mouse.wheel(0, -200)),
        lambda: pinch(page),
    )
    for way in ways:
        way()
        scales.append(on_map(page, "real.view.scale"))
        assert scales[-1] > scales[-2] * 1.5
    before = on_map(page, "real.view.x")
    drag(page, "shuffled", (200, 200), (260, 200))
    assert on_map(page, "real.view.x") == pytest.approx(before - 60 / scales[-1], abs=1e-4)
    assert_as_fresh(page, other)

    follow(page, "/?space=everyday")
    for _ in range(7):
        canvas.press("+")
    marks, names = on_map(page, "[real.inView.length, real.labels.length]")
    assert marks == names > 0
    canvas.press("0")
    assert "zoom" not in address(page)


def pinch(page):
    fingers, (x, y) = page.context.new_cdp_session(page), place(page, "real", 200, 180)
    for kind, apart in (("touchStart", 30), ("touchMove", 45), ("touchMove", 60), ("touchEnd", 0)):
        points = [{"id": side + 1, "x": x + side * apart, "y": y} for side in (-1, 1) if apart]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_search_flies_to_a_word_and_a_click_stays_where_it_is(visit, other):
    page = visit("/?zoom=map_-1_1_-1_1")
    page.fill("#word", "pizza")
    page.press("#word", "Enter")
    page.click(".error .button")
    expect(page.locator(".marked")).to_contain_text("Nearest to pizza")
    off_centre = "[real, control].map(scene => scene.x[map.pick.word] - scene.size.width / 2)"
    assert on_map(page, off_centre) == pytest.approx([0, 0], abs=0.1)
    true = page.request.get("/api/spaces/everyday/word?word=pizza").json()["neighbours"]
    assert on_map(page, "real.leading.slice(1).map(word => map.words[word])") == [
        neighbour["word"] for neighbour in true
    ]

    view, (word, (x, y, _, _)) = on_map(page, "control.view"), on_map(page, NAMED)[1][-1]
    page.mouse.move(*place(page, "shuffled", x + 3, y + 5))
    expect(page.locator("#map-shuffled .hint")).to_contain_text(word)
    page.mouse.down()
    page.mouse.up()
    assert address(page)["word"] == [word]
    assert on_map(page, "control.view") == pytest.approx(view, rel=1e-3, abs=1e-3)
    assert_as_fresh(page, other)


def test_what_is_asked_for_comes_into_view(visit):
    page = visit("/?space=everyday&projection=pca&word=pizza&zoom=map_0_0.02_0_0.02&tool=box")
    page.press("#word", "Enter")
    assert "zoom" not in address(page)
    drag(page, "real", (240, 150), (370, 260))
    expect(page.locator(".region .word", has_text="pizza")).to_have_count(1)
    page.fill("#words", "cat dog horse car bus")
    page.press("#words", "Enter")
    expect(page.locator("h1")).to_contain_text("these 5 words")
    assert on_map(page, "[real.inView.length, control.inView.length]") == [5, 5]


def test_a_regions_rare_words_are_drawn_and_saved_with_or_without_the_search(visit):
    page = visit("/?space=everyday&projection=pca&word=pizza&tool=box")
    drag(page, "real", (190, 100), (420, 310))
    page.wait_for_selector(".region")
    listed = set(page.locator(".region .word").all_inner_texts())
    assert on_map(page, "map.region.some(word => word >= map.mapped)")
    for search in ("pizza", ""):
        if not search:
            page.fill("#word", search)
            page.press("#word", "Enter")
        lit = "[real, control].map(scene => scene.inView.map(word => map.words[word]))"
        assert [listed - set(words) for words in on_map(page, lit)] == [set(), set()], search
        table = saved(page, "map-shuffled", "CSV").content.decode("utf-8-sig")
        assert listed <= {row["word"] for row in csv.DictReader(table.splitlines())}


def test_the_address_restores_the_word_the_filter_and_the_step(visit):
    page = visit("/")
    page.fill("#word", " Sister ")
    page.press("#word", "Enter")
    expect(page.locator(".marked")).to_contain_text("Nearest to sister")
    page.uncheck("[name=hide][value=VERB]")
    page.locator("#step").fill("10")
    page.reload()
    expect(page.locator("output")).to_have_text("training step 1,000")
    assert on_map(page, "control.labels[0].text") == "sister"
    assert on_map(page, "map.kinds.filter(kind => kind.hidden).map(kind => kind.name)") == ["verb"]
    page.click(".sections >> text=Words")
    expect(page.get_by_text("Where did the model read it?")).to_be_visible()
    page.go_back()
    expect(page.locator("output")).to_have_text("training step 1,000")


@pytest.mark.parametrize(
    ("tool", "path", "holds"),
    [
        ("box", [(100, 30), (290, 150)], "x > 100 && x < 290 && y > 30 && y < 150"),
        ("lasso", [(90, 10), (430, 10), (90, 350)], "x > 90 && y > 10 && x + y < 440"),
    ],
)
def test_a_region_lights_up_in_both_maps_and_is_listed(visit, other, tool, path, holds):
    page = visit(EVERYDAY)
    page.check(f"[name=tool][value={tool}]")
    inside = on_map(
        page,
        f"real.inView.filter(word => ((x, y) => {holds})(real.x[word], real.y[word]))"
        ".map(word => map.words[word])",
    )
    drag(page, "real", *path)
    expect(page.locator("h1")).to_contain_text(f"These {len(inside)} words are more alike")
    lit = "control.inView.filter(word => control.alpha[word] === 1).map(word => map.words[word])"
    assert sorted(on_map(page, lit)) == sorted(inside)
    with page.expect_download() as download:
        page.click("text=Download the words")
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert sorted(row["word"] for row in rows) == sorted(inside)
    assert_as_fresh(page, other)
    page.click("text=Clear the selection")
    assert "region" not in address(page)


def test_a_saved_picture_is_what_is_shown(visit):
    page = visit("/?word=sister&hide=VERB&step=1000")
    page.click("#map-real [title='Zoom in']")
    marks, (named, _) = on_map(page, "real.inView.length"), on_map(page, NAMED)
    picture = ElementTree.fromstring(saved(page, "map-real", "Save as SVG").content)
    plot = picture.find("{*}svg")
    assert len(plot.findall("{*}path[@class='point']")) == marks
    assert [(name.text, float(name.get("x"))) for name in plot.findall("{*}text")] == [
        (word, pytest.approx(box[0], abs=0.01)) for word, box in named
    ]
    key = [name.text for name in picture.findall("{*}text")]
    assert "noun" in key and "verb" not in key
    png = saved(page, "map-real", "Save as PNG")
    assert png.content.startswith(b"\x89PNG")
    for said in ("reference", "zoomed-in", "real-sentences", "step-1000", "without-verb"):
        assert said in png.name
    page.click("#map-real summary")
    page.click("#map-real >> text=Show the numbers")
    expect(page.locator("dialog tbody tr", has_text="sister").first).to_contain_text("noun")
    page.click("dialog >> text=Close")
