"""The Write page, and the heads' saved file, as a person uses them."""

import pytest
from playwright.sync_api import expect

from .operating import assert_as_fresh, follow, plotted, unfold


def written(page, column):
    page.drawn()
    return page.locator(f".written button[id^={column}-]").all_inner_texts()


def test_a_picked_word_is_written_and_the_text_goes_on_from_it(visit, other):
    page = visit("/write?words=6")
    before, control = written(page, "real"), written(page, "shuffled")
    page.click("#real-2")
    page.drawn()
    rival = page.locator("[id^=real-option]:not([aria-current])").first
    picked = rival.inner_text()
    rival.click()
    assert written(page, "real")[:3] == [*before[:2], picked]
    assert written(page, "shuffled") == control
    page.click("#next-word")
    assert [len(written(page, column)) for column in ("real", "shuffled", "lab")] == [7, 7, 7]
    assert_as_fresh(page, other)


def test_a_long_list_is_one_stop_for_tab_and_the_arrows_move_within_it(visit):
    def focus_after(*keys):
        for key in keys:
            page.keyboard.press(key)
        page.drawn()
        return page.evaluate("document.activeElement.id")

    page = visit("/write?words=40&temperature=0.7")
    page.focus("#step")
    assert focus_after("Tab", "ArrowRight", "ArrowRight", "Enter") == "real-2"
    assert "at=2" in page.url
    assert focus_after("Tab", "Tab") == "real-option-0"
    assert focus_after("Shift+Tab", "Shift+Tab") == "real-39"
    assert focus_after("Shift+Tab") == "step"
    follow(page, "/lab/switch-off")
    unfold(page)
    page.focus("[id='off-0.0']")
    assert focus_after("ArrowDown", "ArrowRight", "ArrowDown", "ArrowDown", "ArrowUp") == "off-2.1"


def test_the_odds_reshape_while_the_slider_is_still_held(visit):
    page = visit("/write")
    expect(page.locator(".odds:visible, [type=range]:visible")).to_have_count(0)
    page.click(".settings summary")
    expect(page.locator(".odds:visible")).to_have_count(3)
    box = page.locator("#temperature").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, middle := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"], middle, steps=4)
    expect(page.locator(".odds tbody tr:first-child td:last-child")).to_have_text(["100%"] * 3)
    page.mouse.up()


def test_the_strip_is_cut_while_the_slider_is_still_held(visit, other):
    page = visit("/write?n=2&words=3&temperature=1")
    box = page.locator("#top_k").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 5, middle := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"], middle, steps=4)
    expect(page.locator(".left-over")).to_contain_text(["Only the likeliest word"] * 3)
    page.mouse.up()
    assert_as_fresh(page, other)


@pytest.mark.slow
def test_the_saved_heads_show_any_head_as_the_server_does(browse, site, other, tmp_path):
    page = browse(site, "/lab")
    unfold(page)
    with page.expect_download() as download:
        page.click("text=Save as one file")
    download.value.save_as(tmp_path / "heads.html")
    page.goto((tmp_path / "heads.html").as_uri())
    for head in ("5.1", "7"):
        page.check(f"[name=head][value='{head}']")
        other.goto(f"/lab?head={head}")
        expect(page.locator(".finding")).to_have_text(other.inner_text(".finding"))
        for tab in (page, other):
            tab.drawn()
        saved, served = (plotted(tab, "grid", "data[0].z.at(-1)") for tab in (page, other))
        assert max(abs(a - b) for a, b in zip(saved, served, strict=True)) < 2e-4
