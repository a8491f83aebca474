"""The guard on every browser test notices what it is meant to."""

import pytest

from .conftest import browsing

FETCH = "address => fetch(address).catch(() => {})"


@pytest.mark.parametrize(
    ("address", "status"),
    [("/static/gone.js", 404), ("/api/experiments", 500), ("http://localhost/font", 404)],
)
def test_a_missing_file_a_server_error_and_an_outside_request_fail(tabs, site, address, status):
    with pytest.raises(AssertionError, match="Failed to load"), browsing(tabs) as start:
        page = start(site, "/healthz", bypass_csp=True)
        page.route(address, lambda route: route.fulfill(status=status))
        with page.expect_console_message(lambda said: said.location["url"].endswith(address)):
            page.evaluate(FETCH, address)


def test_an_outside_request_fails_even_if_its_host_would_answer(tabs, site):
    by_another_name = f"{site.url.replace('127.0.0.1', 'localhost')}/healthz"
    with pytest.raises(AssertionError, match="NAME_NOT_RESOLVED"), browsing(tabs) as start:
        page = start(site, "/healthz", bypass_csp=True)
        with page.expect_console_message():
            page.evaluate(FETCH, by_another_name)
