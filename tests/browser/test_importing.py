"""Bringing a file of vectors or a bundle in."""

import pytest
from playwright.sync_api import expect

from ..fixtures.bundles import EXPERIMENT
from ..fixtures.vector_files import glove


@pytest.mark.slow
def test_a_file_is_mended_imported_explored_and_deleted(browse, own_site):
    def choose(text):
        file = {"name": "mine.txt", "mimeType": "text/plain", "buffer": text.encode()}
        page.get_by_label("Your file of embeddings").set_input_files(file)

    page = browse(own_site, "/import")
    preview, result = page.locator("#preview"), page.locator("#result")
    # A preview gets only the start of a file, so the fault at the end of this one is not seen.
    page.locator("[data-start]").evaluate("fieldset => fieldset.dataset.start = 9000")
    choose("".join(f"w{at} 0.1 0.2 0.3 0.4\n" for at in range(900)) + "short 1 2\n")
    expect(preview).to_contain_text("only its first 100 rows")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Line 901 of “mine.txt” has 2 of the 4 numbers")).to_be_visible()

    choose(glove() + "the 1 2 3 4\n")
    expect(preview).to_contain_text("came earlier too: line 21")
    page.get_by_role("button", name="Import").click()
    expect(result).to_contain_text("“mine” has 20 words")
    expect(result).to_contain_text("came earlier too: line 21")
    expect(preview).to_be_empty()
    page.get_by_role("link", name="Explore it").click()
    expect(page).to_have_url(f"{own_site.url}/?space=mine")
    expect(page.locator("#pick-experiment")).to_have_value("mine")

    page.goto("/experiments?space=mine")
    entry = page.locator("[data-key=mine]")
    entry.get_by_text("Download", exact=True).click()
    with page.expect_download() as download:
        entry.get_by_role("link", name="Download a bundle").click()
    assert download.value.suggested_filename == "mine.wordlens"
    entry.get_by_text("Rename or delete").click()
    page.once("dialog", lambda dialog: dialog.accept())
    entry.get_by_role("button", name="Delete").click()
    expect(entry).to_have_count(0)

    page.goto("/import")
    page.get_by_label("or a Wordlens bundle").set_input_files(EXPERIMENT)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("“frozen” is a model, trained on emma.txt")).to_be_visible()
    page.locator(".job", has_text="frozen").get_by_role("link", name="Explore it").click()
    expect(page).to_have_url(f"{own_site.url}/?experiment=frozen")
