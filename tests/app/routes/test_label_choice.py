"""The chosen label set reaches every page and file that speaks of classes."""

import html
import re

from wordlens.model.evidence.checks import PERMUTATIONS

from ...fixtures.pages import finding


def test_luck_shows_seeds_only_beside_their_own_label_set(serve, jobs_at_once, monkeypatch):
    monkeypatch.setitem(PERMUTATIONS, "probe", 1)  # each trains five probes, and none is read here
    client = serve()
    as_json = client.get("/api/experiments/reference/evidence?labels=number").json()
    assert (as_json["labels_title"], as_json["seeds"]) == ("number", [])
    by_class, by_number = (
        client.get(f"/evidence/luck{query}").text for query in ("", "?labels=number")
    )
    assert "one mark for each seed" in by_class and "one mark for each seed" not in by_number
    assert "No other seeds were measured on singular or plural" in by_number
    assert '<option selected value="number">' in by_number


def test_downloads_have_the_chosen_classes(client):
    def table(query):
        page = client.get(f"/experiments{query}").text
        return client.get(html.unescape(re.search(r'href="([^"]*format=csv[^"]*)"', page)[1])).text

    assert ",plural," in table("?labels=number") and ",plural," not in table("")


def test_side_by_side_measures_both_by_the_chosen_set(client, serve, home):
    as_json = client.get("/api/versus?a=reference&b=tuned&labels=number").json()
    assert [side["labels"]["name"] for side in as_json["experiments"]] == ["number", "number"]
    assert "singular or plural" in as_json["finding"]
    assert "singular or plural" in finding(client.get("/versus?labels=number"))
    mixed = serve().get("/api/versus?a=tiny&b=tuned&labels=number").json()
    assert [side["labels"]["name"] for side in mixed["experiments"]] == ["things", "number"]


def test_an_added_set_is_offered_for_downloads_and_carried_past_other_experiments(serve, home):
    client = serve()
    assert 'value="things"' in client.get("/experiments").text
    assert "export?labels=things&amp;" in client.get("/experiments?labels=things").text
    page = client.get("/versus?experiment=tiny&labels=things")
    assert page.status_code == 200 and '<option selected value="word-class">' in page.text
