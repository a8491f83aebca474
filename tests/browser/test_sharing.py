"""A view in another site's frame."""

from playwright.sync_api import expect

from ..fixtures.file_server import hosted

BLOCK_STORAGE = """if (top !== self) Object.defineProperty(globalThis, "sessionStorage", {
    configurable: true, get() { throw new DOMException("Blocked", "SecurityError"); } });"""


def test_a_copied_frame_works_on_another_site_and_never_leaves_its_view(browse, site, tmp_path):
    page = browse(site, "/word?word=sister", before=BLOCK_STORAGE)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("footer >> text=Embed")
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
    assert frame.locator(".doors, .lines").count() == 0
    with page.context.expect_page() as opened:
        frame.locator("a.word").first.click()
    expect(opened.value.locator(".doors")).to_be_visible()
    expect(frame.locator(".finding")).to_contain_text("“walked”")
