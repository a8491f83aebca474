"""A control changes what it names and nothing else, and its result can be seen."""

from playwright.sync_api import expect

from .conftest import BARE
from .operating import assert_as_fresh, follow, unfold


def test_a_field_whose_default_follows_another_stays_as_it_is_shown(visit, other):
    page = visit("/axis")
    unfold(page)
    first, second = page.input_value("#words"), page.input_value("#against")
    page.fill("#words", f"{first} gentleman")
    page.press("#words", "Enter")
    page.drawn()
    assert "gentleman" in page.url and page.input_value("#against") == second != ""
    assert_as_fresh(page, other)

    follow(page, "/attention/learn?text=I+really+like+pizza")
    page.fill("#target", "walk")
    page.press("#target", "Enter")
    expect(page.locator(".finding")).to_contain_text("walk")
    assert page.input_value("[name=position]:checked") == "2"

    follow(page, "/word?experiment=reference")
    unfold(page)
    word = page.input_value("#word")
    page.select_option("#pick-labels", "number")
    page.drawn()
    assert page.input_value("#word") == word


def test_a_result_that_would_be_off_the_screen_comes_into_view(visit):
    page = visit(BARE, 390, 700)
    for address, control, result in (
        ("/two-spaces", ".moved th a >> nth=-1", ".finding"),
        ("/write/tokens", ".languages a >> nth=-1", ".finding"),
        ("/lab", ".ranks a >> nth=-1", "#one-head h2"),
        ("/lab/pairs", "a.sentence >> nth=-1", ".finding"),
    ):
        follow(page, address)
        for fold in page.locator("details", has=page.locator(control)).all():
            fold.evaluate("fold => fold.open = true")
        page.tap(control)
        page.drawn()
        assert 0 <= page.locator(result).first.bounding_box()["y"] < 500, address
    page.go_back()
    page.drawn()
    expect(page.locator("a.sentence").last).to_be_in_viewport()


def test_what_an_update_left_out_arrives_when_it_is_looked_at(visit):
    page = visit(BARE, 390, 700)
    follow(page, "/attention/steps?text=she+was+happy&stage=mix")
    expect(page.locator(".diagram.level, .method p")).to_have_count(0)
    page.click(".method summary")
    expect(page.locator(".method")).to_contain_text("residual stream")
    page.set_viewport_size({"width": 1280, "height": 720})
    expect(page.locator(".diagram.level").first).to_be_visible()
    expect(page.locator(".method")).to_contain_text("residual stream")
