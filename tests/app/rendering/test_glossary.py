from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from markupsafe import Markup

from wordlens.app.rendering.glossary import TOPICS, explained
from wordlens.app.views.declaration import view_at
from wordlens.app.views.site import VIEWS

from ...fixtures.pages import soup

PAGE = SimpleNamespace(links=SimpleNamespace(plain=lambda path: path))


@pytest.mark.parametrize(
    ("text", "linked"),
    [
        ("Tokens become embeddings, and a token has one.", ["Tokens", "embeddings"]),
        ("The logit lens reads each attention\n  head.", ["logit lens", "attention\n  head"]),
        ("The headline is about a one-head network.", []),
        ("You typed “my head” at this temperature.", ["temperature"]),
        (Markup('<a href="/">a token</a> <bdi>loss</bdi> <i title="seed">probe</i>'), ["probe"]),
        ("<b>ſeed</b>", []),
    ],
)
def test_the_first_mention_of_a_term_is_linked_and_the_text_stays_the_same(text, linked):
    result = BeautifulSoup(explained(text, PAGE), "html.parser")
    assert [link.text for link in result.select("a.defined")] == linked
    assert result.text == (text.striptags() if isinstance(text, Markup) else text)


def test_every_term_has_its_place_on_the_page_and_a_view_that_shows_it(client):
    page = soup(client.get("/glossary"))
    for term in (term for terms in TOPICS.values() for term in terms):
        linked = BeautifulSoup(explained(term.name, PAGE), "html.parser").a
        entry = page.find(id=linked["href"].removeprefix("/glossary#"))
        assert linked["data-means"] in entry.dd.text and entry.dt.text == term.name
        view, _, query = view_at(entry.a["href"], VIEWS)
        assert view.complaints(query) == {}
