"""Every request goes through htmx, with one timeout and one path for a failure."""

import re

import pytest
from playwright.sync_api import expect

from wordlens.app.rendering.assets import STATIC

from .conftest import EXPECTED_ERRORS, browsing
from .operating import HURRIED, IMPATIENT

GATEWAY = {"content_type": "text/html", "body": "<h1>Gateway</h1>"}
DOWNLOAD = """async file => {
    const main = document.querySelector("script[type=module]").src;
    const { request } = await import(new URL("requests.js", main));
    const start = performance.now();
    const { status } = await request(document.querySelector("main"), new URL(file, main).href);
    return [status, performance.now() - start];
}"""


@pytest.fixture
def page(tabs, site):
    with browsing(tabs, EXPECTED_ERRORS + r"|status of (429|50\d)|^htmx:timeout$") as start:
        yield start(site, "/lessons", before=HURRIED)


def test_no_script_sends_a_request_by_itself():
    by_itself = re.compile(r"\b(fetch|XMLHttpRequest|sendBeacon|EventSource|WebSocket)\(")
    scripts = {file.name: file.read_text("utf-8") for file in STATIC.glob("*.js")}
    assert [name for name, text in scripts.items() if by_itself.search(text)] == []
    assert [name for name, text in scripts.items() if "htmx.ajax(" in text] == ["requests.js"]


@pytest.mark.parametrize(
    ("reply", "said", "retries"),
    [
        ({"status": 502, **GATEWAY}, "cannot be reached", True),
        ({"status": 504, **GATEWAY}, "The server failed (504).", False),
        ({"status": 200, **GATEWAY}, "The server failed (200).", False),
        ({"status": 429, "json": {"detail": "Wait a <b>moment."}}, "Wait a <b>moment.", True),
    ],
)
def test_a_reply_that_is_no_page_is_an_error_with_a_way_on(page, reply, said, retries):
    page.route("**/reference", lambda route: route.fulfill(**reply))
    page.click("footer a[href='/reference']")
    expect(page.locator("#page-error")).to_contain_text(said)
    assert page.url.endswith("/lessons")
    page.unroute("**/reference")
    if not retries:
        page.click("text=Try again")
    expect(page).to_have_title("API · Wordlens")


def test_a_page_that_hangs_times_out_and_is_asked_for_again(page):
    page.route("**/reference", lambda route: None, times=1)
    page.evaluate(IMPATIENT, "/reference")
    page.click("footer a[href='/reference']")
    expect(page).to_have_title("API · Wordlens")


def test_a_reply_that_keeps_coming_outlasts_the_timeout(page):
    link = page.context.new_cdp_session(page)
    link.send("Network.enable")
    speeds = {"downloadThroughput": 750_000, "uploadThroughput": -1}  # two seconds for Plotly
    link.send("Network.emulateNetworkConditions", {"offline": False, "latency": 0, **speeds})
    page.evaluate(IMPATIENT, "plotly")
    status, milliseconds = page.evaluate(DOWNLOAD, "plotly.min.js?uncached")
    link.detach()
    assert status == 200 and milliseconds > 1000
