"""What a view opens on, and what the menu takes along to the next one."""

import pytest

from ...fixtures.pages import link, soup, text_of


def menu(page):
    return {link.text: link["href"] for link in soup(page).select("nav a[data-keeps]")}


@pytest.mark.parametrize(
    ("address", "title"),
    [
        ("/", "Small model"),
        *((path, "GPT-2's words") for path in ("/word", "/arithmetic", "/axis")),
        ("/word?labels=topics", "GPT-2's words"),
        ("/word?experiment=reference", "Small model"),
        ("/word?step=200", "Small model"),
        ("/word?labels=number", "Small model"),
    ],
)
def test_a_view_opens_at_its_best_unless_the_address_says_otherwise(client, address, title):
    assert text_of(client.get(address).raise_for_status(), "#pick-experiment [selected]") == title


def test_only_a_choice_that_the_reader_made_is_taken_along(client):
    assert menu(client.get("/word"))["Map"] == "/"
    assert menu(client.get("/word?labels=topics"))["Map"] == "/?space=everyday&labels=topics"
    assert menu(client.get("/?experiment=tuned"))["Words"] == "/word?experiment=tuned"


def test_a_word_leads_to_its_page_in_the_model_that_it_came_from(client):
    assert link(client.get("/attention"), "a.word").startswith("/word?experiment=reference&")


@pytest.mark.parametrize("has_gpt2", [False, True])
def test_a_sentence_follows_to_the_views_that_can_answer_it(serve, monkeypatch, has_gpt2):
    monkeypatch.setattr("wordlens.app.rendering.frame.has_usual_model", lambda: has_gpt2)
    site = serve()
    from_write = menu(site.get("/write?text=my+dog"))
    assert from_write["Attention"] == "/attention?text=my+dog"
    assert from_write["Tokens"] == "/write/tokens?text=my+dog"
    assert from_write["Lab"] == "/transformer?prompt=my+dog" + "&model=one-head" * (not has_gpt2)
    assert from_write["Sentences"] == "/sentences"
    from_lab = menu(site.get("/transformer?prompt=my+dog&model=one-head"))
    assert from_lab["Write"] == "/write?text=my+dog"
    assert from_lab["Heads"] == "/lab" + "?text=my+dog" * has_gpt2
    assert menu(site.get(f"/write/tokens?text={'a+' * 25}"))["Attention"] == "/attention"
