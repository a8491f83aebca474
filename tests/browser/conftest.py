"""Real servers and a real Chromium. Any console error or outside request fails the test."""

import re
import shutil
import sys
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Thread
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from wordlens.model.storage.library import Library

from ..fixtures.processes import wordlens
from ..fixtures.samples import tiny_experiment
from .operating import follow

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# An outside request must fail, or the console would not name it.
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# A test's page lives for seconds, too briefly to repay optimising its scripts or tidying its heap.
THRIFTY = "--js-flags=--max-opt=1,--no-flush-bytecode,--min-semi-space-size=64"
# The shell is Chromium without its window, which costs a second of each test.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# Chromium logs the 4xx that answers bad input, and htmx each request that gets no reply.
EXPECTED_ERRORS = r"status of (404|409|422)|DISCONNECTED|^htmx:(afterRequest|send\w+)$"
# A server that a test kills refuses new requests, and resets any that was under way.
WITH_A_KILLED_SERVER = EXPECTED_ERRORS + r"|ERR_CONNECTION_(REFUSED|RESET)"
BLANK = "/healthz"  # it runs no script, and shares its storage with the app
BARE = "/teacher"  # the lightest page that runs the scripts
PHONE = {"has_touch": True, "is_mobile": True}
MOST_IDLE_TABS = 8
DRAWN = """async () => {
    const isQuiet = () => !document.querySelector("html:is(.loading, .sending), #checking")
        && [...document.querySelectorAll(".chart")]
            .every(chart => !chart.offsetWidth || chart.closest("details:not([open])")
                || chart.querySelector("svg"))
        && !document.querySelector(`[data-widget=map]:not([data-ready]), canvas[data-moving],
            .word-map:empty`);
    // Three frames in a row, since a chart is drawn in the frame after its page arrives.
    for (let quiet = 0, end = Date.now() + 60_000; quiet < 3; quiet = isQuiet() ? quiet + 1 : 0) {
        if (Date.now() > end) throw new Error(`${location} never came to rest`);
        await new Promise(requestAnimationFrame);
    }
    // The address bar is paced, and may be a moment behind.
    const main = document.querySelector("script[type=module][src]")?.src;
    // Firefox's driver would import a second copy of the scripts, which would act on the page too.
    const isFirefox = navigator.userAgent.includes("Firefox");
    const navigation = main && !isFirefox && await import(new URL("navigation.js", main));
    while (navigation && navigation.address().href !== location.href.split("#")[0]) {
        await new Promise(requestAnimationFrame);
    }
}"""

expect.set_options(timeout=60_000)


class Site:
    def __init__(self, url, key, home, process):
        self.url, self.key, self.home, self._process = url, key, home, process

    def stop(self):
        self._process.kill()
        self._process.wait()


@contextmanager
def served(folder, *flags, fixed_key=None):
    """Without the lab's models, so that its pages are the same on every machine."""
    before = f"import os; os.environ['HF_HUB_CACHE'] = {str(folder / 'no-models')!r}"
    if fixed_key:
        before += f"; os.environ['WORDLENS_KEY'] = {fixed_key!r}"
    options = ("--host", "127.0.0.1", "--port", 0, "--no-browser", "--home", folder)
    with wordlens("serve", *options, *flags, before=before) as process:
        url = re.search(r"http\S+(?=/)", process.stdout.readline())[0]
        key = process.stdout.readline().split("key=")[1].strip() if "--classroom" in flags else None
        # Passed on, so that a failing test shows the server's traceback.
        Thread(target=lambda: sys.stderr.writelines(process.stderr), daemon=True).start()
        yield Site(url, key, folder, process)


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with served(tmp_path_factory.mktemp("site")) as started:
        yield started


@pytest.fixture(scope="package")
def classroom(tmp_path_factory):
    with served(tmp_path_factory.mktemp("classroom"), "--classroom") as started:
        yield started


@pytest.fixture
def own_site(tmp_path):
    """For a test that changes what is stored, or stops the server."""
    Library(tmp_path).save(tiny_experiment())
    with served(tmp_path) as started:
        yield started


class Tabs:
    """Lends out tabs, each with cookies and storage of its own, and wipes them when they return.

    A new tab takes two seconds to compile Plotly. One that has done so before takes a fraction.
    """

    def __init__(self, chromium):
        self._chromium, self._idle = chromium, []

    def borrow(self, **options):
        for page in reversed(self._idle):
            if page.options == options:
                self._idle.remove(page)
                return page
        # Without a GPU, thousands of gliding marks would take most of the tests' time.
        context = self._chromium.new_context(reduced_motion="reduce", **options)
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.options, page.drawn = options, lambda: page.evaluate(DRAWN)
        return page

    def take_back(self, page):
        context = page.context
        for other in context.pages[1:]:
            other.close()
        page.unroute_all(behavior="ignoreErrors")
        page.set_extra_http_headers({})
        page.mouse.move(0, 0)
        context.set_offline(False)
        try:
            page.goto(BLANK)
            page.evaluate("sessionStorage.clear()")
        except Error:  # the test had a server of its own, which has stopped
            return context.close()
        context.clear_cookies()
        self._idle.append(page)
        if len(self._idle) > MOST_IDLE_TABS:
            self._idle.pop(0).context.close()


@pytest.fixture(scope="package")
def tabs():
    with sync_playwright() as playwright:
        program = next(filter(None, map(shutil.which, PROGRAMS)), None)
        try:
            browser = playwright.chromium.launch(
                executable_path=program, args=[*QUIET, ONLY_LOOPBACK, THRIFTY, "--disable-gpu"]
            )
        except Error:
            pytest.skip("No Chromium: install it, or run “playwright install chromium”.")
        yield Tabs(browser)
        browser.close()


@pytest.fixture
def browse(tabs, request):
    is_killed = "own_site" in request.fixturenames
    with browsing(tabs, WITH_A_KILLED_SERVER if is_killed else EXPECTED_ERRORS) as start:
        yield start


@pytest.fixture(scope="package")
def kept_tab(tabs, site):
    """Gives the tab of that name, in which the app keeps running from one test to the next."""

    @cache
    def open_once(name):
        page = tabs.borrow(base_url=site.url, **PHONE if name == "phone" else {})
        page.set_viewport_size({"width": 1280, "height": 720})
        page.emulate_media(color_scheme="light")
        page.goto(BARE)
        return page

    return open_once


@pytest.fixture
def visit(kept_tab):
    """Gives a function that goes to a page as a link does, which is far quicker than loading it.

    A test that needs a fresh load, a script of its own or presenter mode takes `browse` instead.
    """
    with watching() as watch, ExitStack() as stack:

        def go(path, width=1280, height=720):
            page = watch(kept_tab("phone" if width < 500 else "laptop"))
            stack.callback(page.unroute_all, behavior="ignoreErrors")
            page.mouse.move(0, 0)
            if urlsplit(page.url).path == urlsplit(path).path:
                follow(page, BARE)  # or the last test's elements would be kept
            page.set_viewport_size({"width": width, "height": height})
            follow(page, path)
            return page

        yield go


@pytest.fixture
def other(kept_tab):
    """Another browser, in which to load an address afresh."""
    with watching() as watch:
        yield watch(kept_tab("other"))


@contextmanager
def browsing(tabs, expected=EXPECTED_ERRORS):
    """Gives a function that loads a page in a browser of its own. `before` runs on every load."""
    with ExitStack() as stack, watching(expected) as watch:

        def start(site, path="/", width=1280, height=720, before=None, scheme="light", **options):
            page = tabs.borrow(base_url=site.url, **PHONE if width < 500 else {}, **options)
            stack.callback(tabs.take_back, page)
            if before:
                stack.enter_context(page.context.add_init_script(before))
            page.set_viewport_size({"width": width, "height": height})
            page.emulate_media(color_scheme=scheme)
            watch(page).goto(path)
            page.drawn()
            return page

        yield start


@contextmanager
def watching(expected=EXPECTED_ERRORS):
    """Gives a function that makes any unexpected error in a page's browser fail the test."""
    contexts, faults = set(), []

    # The console names each failed request. Listening to all requests would slow every page.
    def note_message(message):
        if message.type != "error":
            return
        source = urlsplit(message.location["url"])
        is_outside = source.scheme.startswith("http") and source.hostname != "127.0.0.1"
        is_missing_file = "status of 404" in message.text and "/static/" in source.path
        if is_outside or is_missing_file or not re.search(expected, message.text):
            faults.append(f"{message.text} ({source.geturl()})")

    def note_error(error):
        faults.append(str(error.error))

    def watch(page):
        contexts.add(page.context)
        page.context.on("console", note_message)
        page.context.on("weberror", note_error)
        return page

    yield watch
    for context in contexts:
        context.remove_listener("console", note_message)
        context.remove_listener("weberror", note_error)
    assert faults == []
