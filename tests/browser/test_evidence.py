"""The doubts open in place."""

from playwright.sync_api import expect


def test_a_doubt_opens_where_it_stands(visit):
    page = visit("/evidence/frequency", 360)
    expect(page.locator("#doubt-frequency .score-bars")).to_be_in_viewport()
    luck = page.locator("#doubt-luck .doubt")
    luck.evaluate("link => scrollBy(0, link.getBoundingClientRect().top - 100)")
    luck.click()
    expect(luck).to_have_attribute("aria-expanded", "true")
    expect(luck).to_be_focused()
    assert page.url.endswith("/evidence/luck") and abs(luck.bounding_box()["y"] - 100) < 2
    expect(page.locator("#doubt-frequency .score-bars")).to_have_count(0)
