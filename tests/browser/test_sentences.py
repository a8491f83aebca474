import pytest
from playwright.sync_api import expect

from ..fixtures.sentences import TEXTS, delimited
from .operating import assert_as_fresh, on_map


def test_a_text_is_read_on_a_tap_and_a_box_chooses_several(visit, other):
    page = visit("/sentences/map?text=Which+birds+can+fly%3F&tool=box")
    names = on_map(page, "real.labels.map(label => label.text)")
    assert {"Which birds can fly?", "1", "5"} < set(names) and len(names) > 10

    x, y, text = on_map(page, "[real.x[130], real.y[130], map.words[130]]")
    page.click("#map-real canvas", position={"x": x, "y": y})
    expect(page.locator(".tapped .text")).to_have_text(text)

    page.locator("#map-real").scroll_into_view_if_needed()
    box = page.locator("#map-real canvas").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 40, box["y"] + box["height"] - 40, steps=2)
    page.mouse.up()
    expect(page.locator(".listed h2")).to_contain_text("chosen")
    assert page.inner_text(".listed h2") == f"{on_map(page, 'map.region.length')} chosen"
    assert_as_fresh(page, other)


@pytest.mark.slow
def test_the_preview_offers_the_columns_of_the_present_table_only(visit):
    page = visit("/sentences/own")
    page.fill("[name=text]", delimited(delimiter="\t"))
    expect(page.locator("#preview blockquote").first).to_have_text(TEXTS[0])
    page.select_option("[name=column]", "topic")
    expect(page.locator("#preview blockquote").first).to_have_text("billing")
    page.fill("[name=text]", "\n".join(TEXTS))
    expect(page.locator("#preview summary")).to_contain_text("one from each line")
