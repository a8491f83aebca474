"""Firefox and WebKit, through WebDriver. `make browsers` runs these tests."""

import shutil
from contextlib import ExitStack

import pytest
from selenium import webdriver
from selenium.common import ElementNotInteractableException, StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait

from ..browser.conftest import DRAWN, served

PATIENCE_SECONDS = 90
FITS = "() => document.documentElement.scrollWidth <= innerWidth"
NOTE_FAULTS = """
    const note = fault => sessionStorage.faults = `${sessionStorage.faults ?? ""}${fault}\\n`;
    addEventListener("error", event => note(event.message));
    addEventListener("unhandledrejection", event => note(event.reason));
"""


def installed(program):
    """Named in full, or Selenium would try to download it."""
    return shutil.which(program) or pytest.fail(f"Install {program}: see docs/architecture.md.")


def firefox():
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(installed("geckodriver")))


def webkit():
    return webdriver.WebKitGTK(service=webdriver.WebKitGTKService(installed("WebKitWebDriver")))


class Page:
    def __init__(self, driver, url):
        self.driver = driver
        driver.set_script_timeout(PATIENCE_SECONDS)
        driver.set_window_size(1280, 900)
        self.open(url)

    def open(self, url):
        self.driver.get(url)
        self._watch()

    def reload(self):
        self.driver.refresh()
        self._watch()

    def until(self, condition):
        swapped = (StaleElementReferenceException, ElementNotInteractableException)
        wait = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.05, swapped)
        return wait.until(lambda _: condition(), f"It never happened at {self.driver.current_url}")

    def until_it_leaves(self, url, cause):
        wait = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.05)
        wait.until(lambda driver: driver.current_url != url, f"“{cause}” did nothing at {url}")
        self.drawn()

    def run(self, function, *arguments):
        return self.driver.execute_script(f"return ({function})(...arguments)", *arguments)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def find(self, selector, text=""):
        """Waits for it."""
        return self.until(
            lambda: next((found for found in self.all(selector) if text in found.text), None)
        )

    def click(self, selector, text=""):
        self.until(lambda: self.find(selector, text).click() or True)
        self.drawn()

    def drawn(self):
        self.run(DRAWN)

    def faults(self):
        """Those since the last call."""
        return self.run("() => [sessionStorage.faults ?? '', sessionStorage.faults = ''][0]")

    def _watch(self):
        self.driver.execute_script(NOTE_FAULTS)
        self.drawn()


@pytest.fixture(scope="package")
def classroom(tmp_path_factory):
    with served(tmp_path_factory.mktemp("classroom"), "--classroom") as started:
        yield started


@pytest.fixture(scope="module", params=[firefox, webkit])
def kept_page(request, tmp_path_factory):
    with served(tmp_path_factory.mktemp("site")) as site, request.param() as driver:
        yield Page(driver, site.url), site


@pytest.fixture
def visit(kept_page):
    """Gives a function that loads a path in the module's browser. A script's error fails it."""
    page, site = kept_page

    def go(path):
        page.open(site.url + path)
        assert len(page.all("h1")) == 1, page.find("body").text
        return page

    yield go
    assert page.faults() == ""


@pytest.fixture(params=[firefox, webkit])
def browse(request, classroom):
    """Gives a function that opens a path in a browser of its own. A script's error fails it."""
    pages = []
    with ExitStack() as drivers:

        def start(path):
            pages.append(Page(drivers.enter_context(request.param()), classroom.url + path))
            return pages[-1]

        yield start
        assert [page.faults() for page in pages] == [""] * len(pages)
