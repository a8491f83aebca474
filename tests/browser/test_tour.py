"""The first five minutes, on a phone."""

from playwright.sync_api import expect


def test_a_sentence_is_carried_through_the_tour_and_a_term_explains_itself(visit):
    page = visit("/", 390, 844)
    page.tap("text=Take the five-minute tour")
    page.tap("a.defined >> text=tokens")
    expect(page.locator("dialog")).to_contain_text("A piece of text that a model treats")
    page.touchscreen.tap(5, 5)
    expect(page.locator("dialog")).to_have_count(0)

    page.fill("#text", "Siobhan was lowkey very")
    page.tap(".turning >> text=Next")  # before the pause that would have sent it
    expect(page.locator(".view")).to_contain_text("“lowkey”")
    for title in ("looks back", "A transformer", "picks a word"):
        page.tap(".turning >> text=Next")
        expect(page.locator("h1")).to_contain_text(title)
    page.tap("#next-word")
    page.drawn()
    expect(page.locator(".written").first).to_contain_text("Siobhan")

    page.tap(".sections >> text=Attention")
    expect(page.locator("#text")).to_have_value("Siobhan was lowkey very")
    page.press("#text", "Enter")
    expect(page.locator("#text")).to_have_value("Siobhan was lowkey very")
