"""A view in another site's frame."""

import pytest
from playwright.sync_api import expect

from wordlens.model.storage.library import Library

from ..fixtures.file_server import hosted
from ..fixtures.samples import tiny_experiment
from .operating import HURRIED

BLOCK_STORAGE = """if (top !== self) Object.defineProperty(globalThis, "sessionStorage", {
    configurable: true, get() { throw new DOMException("Blocked", "SecurityError"); } });"""


def test_a_copied_frame_works_on_another_site_and_never_leaves_its_view(browse, site, tmp_path):
    page = browse(site, "/word?experiment=reference&word=sister", before=BLOCK_STORAGE)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("footer >> text=Embed")
    page.click("text=Choose which parts to show")
    page.click("#without-lines")
    expect(page.locator("#code")).not_to_contain_text("lines")
    page.click("[data-copies]")
    (tmp_path / "index.html").write_text(page.evaluate("navigator.clipboard.readText()"))
    with hosted(tmp_path) as course:
        page.goto(course)
    frame = page.frame_locator("iframe")
    expect(frame.locator(".finding")).to_contain_text("“sister”")
    frame.locator("#word").fill("walked")
    expect(frame.locator(".finding")).to_contain_text("“walked”")
    assert frame.locator(".sections, .lines").count() == 0
    with page.context.expect_page() as opened:
        frame.locator("a.word").first.click()
    expect(opened.value.locator(".sections")).to_be_visible()
    expect(frame.locator(".finding")).to_contain_text("“walked”")


@pytest.fixture
def private_work(classroom):
    library = Library(classroom.home)
    library.save(tiny_experiment())
    yield
    library.delete("tiny")


def test_leading_the_room_to_private_work_offers_the_switch(browse, classroom, private_work):
    teacher = browse(classroom, f"/room?key={classroom.key}", before=HURRIED)
    teacher.request.post("/room/empty")
    phone = browse(classroom, "/join", 360, 640, HURRIED)
    phone.click("main button.primary")
    teacher.click(".sections >> text=Words")
    phone.wait_for_url("**/word")
    teacher.select_option("#pick-experiment", "tiny")
    expect(teacher.locator(".room-bar")).to_contain_text("until you share “tiny”")
    assert phone.url.endswith("/word") and "tiny" not in phone.inner_text("#pick-experiment")
    teacher.click(".room-bar [role=switch]")
    expect(phone.locator("#pick-experiment")).to_have_value("tiny")
    expect(teacher.locator(".room-bar [role=switch]")).to_have_count(0)
