"""A browser says what it is not showing, and the server need not render that."""

import lxml.html
import pytest

ADDRESSES = (
    "/attention",
    "/attention/steps?stage=mix",
    "/attention/learn",
    "/write",
    "/word",
    "/transformer",
)


def load(client, address, unseen=""):
    reply = client.get(address, headers={"Accept": "text/html", "X-Unseen": unseen})
    return lxml.html.fromstring(reply.text)


def words_besides(page, hidden):
    for element in page.cssselect(hidden):
        element.drop_tree()
    return page.text_content().split()


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize(
    ("unseen", "hidden"),
    [("narrow", ".upright"), ("wide", ".level")],
)
def test_only_what_cannot_be_seen_is_left_out(client, address, unseen, hidden):
    full, lighter = load(client, address), load(client, address, f"{unseen} folds")
    assert not full.body.get("data-omitted") and "folds" in lighter.body.get("data-omitted")
    assert len(lighter.text_content()) < len(full.text_content())
    hidden += ", .fold[data-lazy] > :not(summary), .calm .draw"
    assert words_besides(lighter, hidden) == words_besides(full, hidden)


@pytest.mark.parametrize("address", ["/write?at=2", "/write?temperature=1"])
def test_tables_that_the_address_shows_are_kept(client, address):
    assert load(client, address, "wide folds").cssselect(".draw")


def test_a_lesson_and_a_part_of_a_view_are_always_complete(client):
    for address in ("/lessons/transformer?screen=2", "/attention/steps?show=diagram"):
        page = load(client, address, "wide narrow folds")
        assert not page.body.get("data-omitted")
