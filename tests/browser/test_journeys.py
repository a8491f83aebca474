"""Sequences in which a page and its address could part: two fields, a slow link, Back, two tabs."""

import re

import pytest
from playwright.sync_api import expect

from ..fixtures.old_iphone import LATER_IN_SCRIPTS, without_later_styles
from ..fixtures.samples import designed_text
from .conftest import BLANK
from .operating import assert_as_fresh, follow, on_map, operate, plotted, unfold, until

LONG = "she had been very much pleased with the house and with all that she saw in it"

LIKE_SAFARI = (
    "".join(f"delete {name};" for name in LATER_IN_SCRIPTS)
    + """
    const writes = [];
    for (const name of ["pushState", "replaceState"]) {
        const write = history[name].bind(history);
        history[name] = (...given) => {
            writes.push(performance.now());
            if (writes.filter(at => at > performance.now() - 30_000).length > 100) {
                throw new DOMException("More than 100 times in 30 seconds", "SecurityError");
            }
            write(...given);
        };
    }
"""
)


def typed(page, field, text):
    page.fill(field, text)
    page.press(field, "Enter")
    page.drawn()


def test_a_cell_of_the_confusion_matrix_lists_its_words(visit):
    page = visit("/probe")
    unfold(page)
    cell = page.locator("#cell-real-2-1")
    cell.click()
    expect(cell).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".words.long").first.locator("a")).to_have_count(int(cell.inner_text()))


@pytest.mark.slow
def test_an_example_replaces_what_was_typed(visit, other):
    fields = {"/axis": "#start", "/lab/effects": "#prompt"}
    fields |= {"/lab/pairs": "#sentence", "/lab/distance": "#sentence"}
    for path, field in fields.items():
        page = visit(path)
        unfold(page)
        at_opening = page.input_value(field)
        page.fill(field, "typed")  # and no pause: the example is clicked before it is sent
        page.locator(".examples").first.locator("a").last.click()
        assert_as_fresh(page, other)
        assert page.input_value(field) not in ("typed", at_opening), path


def test_own_weights_are_named_reach_the_json_version_and_stay_with_their_experiment(visit):
    page = visit("/attention/steps?text=She+could+not&stage=play")
    page.click(".method summary")

    def look_ups():
        as_json = page.request.get(page.get_attribute(".twin a", "href")).json()["runs"]["real"]
        assert as_json["changed_next"][0]["word"] in page.inner_text("#outcome-real .bars")
        return as_json["look_up"], page.inner_text("#outcome-real .fine b").rstrip(".")

    page.press("#real-1", "Home")
    page.drawn()
    assert look_ups() == ("Your weights", "Your weights")
    page.select_option("#pick-experiment", "tuned")
    page.drawn()
    assert look_ups() == ("As trained", "As trained")
    assert page.input_value("#real-1") != "0" and "real=" not in page.url

    link = page.locator("#outcome-real a.word").first
    word = link.inner_text()
    link.click()
    expect(page.locator("h1")).to_contain_text(f"“{word}”")
    expect(page.locator("#word")).to_have_value(word)


def test_a_typed_target_follows_the_word_that_was_picked(visit):
    page = visit("/attention/learn")
    typed(page, "#text", "she was very")
    typed(page, "#target", "happy")
    expect(page.locator(".readings").first).to_contain_text("for happy after “was”")
    page.click("#position-2")
    expect(page.locator(".readings").first).to_contain_text("for happy after “very”")


def test_a_new_sentence_is_shown_whole_and_outlasts_a_wrong_field(visit):
    page = visit(f"/attention?text={LONG}")
    whole = plotted(page, "heatmap-real", "layout.xaxis.range")
    operate(page, "chart zoom")
    assert plotted(page, "heatmap-shuffled", "layout.xaxis.range") != whole
    typed(page, "#text", LONG.replace("house", "room"))
    assert plotted(page, "heatmap-real", "layout.xaxis.range") == whole

    follow(page, "/attention/hide")
    unfold(page)
    typed(page, "#first", "zzzz")
    typed(page, "#text", "he was not")
    page.reload()
    expect(page.locator("#first")).to_have_attribute("aria-invalid", "true")
    unfold(page)
    typed(page, "#first", "happy")
    expect(page.locator(".hiding label")).to_have_text(["he", "was", "not"])


def test_a_late_reply_never_replaces_another_page(visit, site):
    page, held = visit("/attention"), []
    page.route(re.compile("text=slow"), lambda route: held.append(route))
    with page.expect_request(re.compile("text=slow")):
        page.fill("#text", "slow")
    with page.expect_event("requestfailed"):  # aborted
        page.click(".sections >> text=Lessons")
    held[0].continue_()
    page.drawn()
    assert page.url == f"{site.url}/lessons" and page.locator("#text").count() == 0


def test_a_word_of_the_old_sentence_cannot_be_picked_for_the_new_one(visit):
    page, held = visit(f"/attention?text={LONG}"), []
    page.route(re.compile(r"text=he\+was"), lambda route: held.append(route), times=1)
    with page.expect_request(re.compile(r"text=he\+was")):
        page.fill("#text", "he was not")
    page.click("#position-5")
    expect(page.locator("h1")).to_contain_text("follows “not”")
    assert "position" not in page.url


def test_back_gives_the_previous_word_and_the_same_place(visit):
    page = visit("/word")
    for word in ("sister", "walked", "happy"):
        typed(page, "#word", word)
    page.go_back()
    expect(page.locator("h1")).to_contain_text("“walked”")
    expect(page.locator("#word")).to_have_value("walked")

    follow(page, "/probe")
    unfold(page)
    link = page.locator("a.word").last
    link.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    link.click()
    expect(page.locator("#word")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".confusion").first).to_be_visible()
    assert page.evaluate("scrollY") == place > 500


@pytest.mark.slow
def test_what_the_network_dropped_comes_at_the_next_try(browse, site):
    page = browse(site, "/reference")
    page.route("**/plotly.min.js", lambda route: route.abort("internetdisconnected"), times=1)
    page.click(".sections >> text=Attention")
    page.click("#page-error >> text=Try again")
    until(page, "heatmap-real", "data.length")

    page.context.set_offline(True)
    page.go_back()
    expect(page.locator("#page-error")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # as a phone wakes
    expect(page).to_have_title("API · Wordlens")


@pytest.mark.slow
def test_an_old_iphone_can_drag_a_slider_for_long(browse, classroom):
    page = browse(classroom, "/join", 360, 640, before=LIKE_SAFARI)
    page.request.post("/room/empty", headers={"Authorization": f"Bearer {classroom.key}"})
    page.tap("text=Join the room >> nth=0")
    expect(page.locator(".room-bar")).to_be_visible()
    follow(page, "/lab/anatomy")
    unfold(page)
    page.locator("#power").evaluate("""slider => {
        for (let move = 0; move < 150; move++) {
            slider.value = 2 + move % 12;
            slider.dispatchEvent(new Event("input", { bubbles: true }));
            slider.dispatchEvent(new Event("change", { bubbles: true }));
        }
    }""")
    page.drawn()
    assert page.url.endswith("power=7")
    expect(page.locator("#paths")).to_contain_text("n = 128 tokens")
    expect(page.locator(".room-bar.lost")).to_have_count(0)


@pytest.mark.parametrize(
    ("scheme", "looks"),
    [
        ("light", [("241, 235, 220", 0), ("239, 197, 80", 0), ("120, 73, 11", 255)]),
        ("dark", [("46, 43, 37", 255), ("110, 80, 16", 255), ("237, 205, 118", 0)]),
    ],
)
def test_an_old_iphone_shades_attention_on_the_heatmaps_scale(browse, site, scheme, looks):
    page = browse(site, BLANK, 360, 640, before=LIKE_SAFARI, scheme=scheme)
    page.route(
        "**/*.css",
        lambda route: route.fulfill(
            body=without_later_styles(route.fetch().text()), content_type="text/css"
        ),
    )
    page.goto("/attention")
    page.drawn()
    word = page.locator(".heat").first
    for share, (shade, ink) in zip((0, 0.35, 0.85), looks, strict=True):
        word.evaluate("(word, share) => word.style.setProperty('--share', share)", share)
        expect(word).to_have_css("background-color", f"rgb({shade})")
        expect(word).to_have_css("color", f"rgb({ink}, {ink}, {ink})")


@pytest.mark.slow
def test_jobs_another_tab_and_a_server_that_stops(browse, own_site):
    page = browse(own_site, "/train?corpus=own")
    page.fill("[name=text]", designed_text())
    page.click("text=More settings")
    page.fill("[name=steps]", "20000")
    for name in ("first", "second"):
        page.fill("[name=name]", name)
        page.click("text=Start training")
        expect(page.locator(".job h2")).to_have_text([name])
        page.click("button:text-is('Stop')")
        expect(page.locator(".job")).to_contain_text("Stopped")

    follow(page, "/probe?experiment=tiny")
    expect(page.locator("#pick-experiment")).to_have_value("tiny")
    page.request.delete("/api/experiments/tiny")  # as another tab would
    page.click(".sections >> text=Words")
    expect(page.locator("main")).to_contain_text("no experiment")
    page.locator("main a", has_text="tuned").click()
    expect(page.locator("#pick-experiment")).to_have_value("tuned")
    page.click(".sections >> text=Map")
    assert on_map(page, "real.labels.length") > 0

    unfold(page)
    own_site.stop()
    page.click("text=In groups (UMAP)")
    expect(page.locator("#page-error")).to_contain_text("The server cannot be reached")
