"""The diagram and the growing heads, as a teacher and a student use them."""

import re
import xml.etree.ElementTree as ElementTree

import pytest
from playwright.sync_api import expect

from .operating import HURRIED, assert_as_fresh, follow, unfold

LIT = ".diagram:visible .current"


def test_it_fits_a_small_projector_and_a_clicker_and_play_walk_through_it(browse, site):
    page = browse(site, "/transformer?model=one-head", 1024, 768, HURRIED)
    for address in ("/transformer?model=one-head", "/transformer"):
        follow(page, address)
        for whole in (".drawing >> nth=0", ".stepping"):
            expect(page.locator(whole)).to_be_in_viewport(ratio=1)
    for key, stage in (("PageDown", "Tokens"), ("ArrowRight", "Embeddings"), ("PageUp", "Tokens")):
        page.keyboard.press(key)
        expect(page.locator(LIT)).to_have_text(stage)
    page.click(".level >> text=Attention")
    expect(page.locator("h1")).to_contain_text("Attention lets “to” gather")
    page.emulate_media(reduced_motion="no-preference")
    page.click(".play")
    expect(page.locator(LIT)).to_have_text("Feed-forward")
    pulse = page.locator(".level .lit .pulse").first
    expect(pulse).to_have_css("animation-name", "flowing")
    page.emulate_media(reduced_motion="reduce")
    expect(pulse).to_have_css("display", "none")
    expect(page.locator(LIT)).to_have_text("Probabilities")
    expect(page.locator(".play")).to_have_text("Play")


def test_the_picture_saves_as_it_is_shown(visit):
    page = visit("/transformer?stage=attention&position=3", 360, 740)

    def saved(choice):
        page.click(".drawing summary")
        with page.expect_download() as download:
            page.click(f".drawing >> text={choice}")
        return download.value.path().read_bytes()

    picture = ElementTree.fromstring(saved("Save as SVG"))
    assert float(picture.get("height")) > 2 * float(picture.get("width"))
    texts = ["".join(text.itertext()) for text in picture.findall(".//{*}text")]
    assert texts == page.locator(".upright text").all_text_contents()
    looks = {(path.get("stroke"), path.get("opacity")) for path in picture.findall(".//{*}path")}
    assert {("rgb(217, 162, 31)", "1"), ("rgb(138, 103, 201)", "0.33")} <= looks
    assert saved("Save as PNG").startswith(b"\x89PNG")
    assert b'"attention weight"," Mary",' in saved("Save as CSV")


def test_a_phone_shows_one_model_at_a_time_and_follows_the_stage(visit):
    page = visit("/attention/steps", 360, 740)
    for address in (
        "/attention/steps?stage=scores",
        "/attention/learn?run=real",
        "/transformer?model=one-head&stage=attention",
    ):
        follow(page, address)
        drawn = page.locator(".diagram:visible")
        expect(drawn).to_have_attribute("aria-label", re.compile("real sentences"))
        page.click("#run-1")
        expect(drawn).to_have_attribute("aria-label", re.compile("shuffled sentences"))
        assert page.locator(".diagram:visible").count() == 1 and "run=shuffled" in page.url
    follow(page, "/transformer?stage=blocks")
    page.keyboard.press("PageDown")
    expect(page.locator(LIT)).to_have_text("Probabilities")
    for in_sight in (LIT, "h1", "#previous-stage"):
        expect(page.locator(in_sight)).to_be_in_viewport(ratio=0.9)


def test_a_click_on_a_bar_skips_that_part(visit):
    page = visit("/transformer/decided")
    page.drawn()
    bar = page.locator(".point [style*='fill: rgb(138, 103, 201)']").nth(10).bounding_box()
    page.mouse.click(bar["x"] + bar["width"] / 2, bar["y"] + bar["height"] / 2)
    expect(page.locator(".account")).to_contain_text("Without the feed-forward layer in block 10")
    assert page.input_value("#part") == "feed-forward-10"


@pytest.mark.slow
def test_a_new_seed_trains_live_and_stays_where_it_is_stopped(visit, other):
    page = visit("/lab/grow?step=100")
    unfold(page)
    page.click("#new-seed")
    expect(page.locator(".source")).to_contain_text("0 of 300", timeout=60_000)
    expect(page.locator(".method")).to_be_visible()
    unfold(page)
    expect(page.locator(".stamp")).to_have_text("Live")
    page.click("#stop")
    expect(page.locator(".source")).to_contain_text("Stopped")
    assert "stop=true&step=" in page.url and page.locator("[data-polls]").count() == 0
    page.wait_for_timeout(1500)  # the worker trains on for a moment, in case others are waiting
    assert_as_fresh(page, other)
