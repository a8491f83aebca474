"""Seeing what was read of one's own text, before training on it."""

import pytest
from playwright.sync_api import expect

from ..fixtures.pdf_files import pdf
from ..fixtures.samples import designed_text
from ..fixtures.text_files import chat
from .accessibility import violations


def choose(page, name, data):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.get_by_label("Or choose files").set_input_files(file)


@pytest.mark.slow
def test_the_preview_follows_the_file_and_its_encoding(visit):
    page = visit("/train?corpus=own", 360)
    preview = page.locator("#preview")
    choose(page, "scan.pdf", pdf([], blank_pages=1))
    expect(preview).to_contain_text("its pages are pictures")

    choose(page, "<b>buch.txt", designed_text().encode().replace(b" am ", b" \xe9 am ", 1))
    expect(preview).to_contain_text("try utf-8 first")
    page.select_option("[name=encoding]", "utf-8")
    expect(preview).to_contain_text("<b>buch.txt: plain text, in UTF-8.")
    expect(preview.locator("ol")).to_contain_text("läuft")
    expect(preview.locator("summary")).to_contain_text("5,400 words in 900 sentences")
    expect(preview.get_by_role("button", name="Train on this text")).to_be_visible()
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    choose(page, "chat.txt", chat(designed_text(end=".\n").splitlines()))
    expect(preview).to_contain_text("About 45% of the text did not look like prose")
    expect(preview.locator("blockquote").last).to_contain_text("Ann Lee:")
    page.get_by_label("Keep the whole text").check()
    expect(preview.locator("summary")).to_contain_text("8,100 words")
    expect(page.get_by_label("Keep the whole text")).to_be_focused()
    page.get_by_label("Keep the whole text").uncheck()
    expect(preview.locator("summary")).to_contain_text("5,400 words")

    page.get_by_label("Or choose files").set_input_files([])
    expect(preview).to_be_empty()
