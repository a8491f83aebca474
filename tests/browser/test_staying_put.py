"""A control changes what it names and nothing else, and its result can be seen."""

import pytest
from playwright.sync_api import expect

from .operating import assert_as_fresh, follow


def test_a_field_whose_default_follows_another_stays_as_it_is_shown(two_browsers):
    page, other = two_browsers
    follow(page, "/axis")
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

    follow(page, "/word")
    word = page.input_value("#word")
    page.select_option("#pick-labels", "number")
    page.drawn()
    assert page.input_value("#word") == word
