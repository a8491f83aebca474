"""The pages for similarity, arithmetic, the axis and two spaces, and their JSON versions."""

import html
import re

import numpy as np
import pytest

from wordlens.app.rendering import listings
from wordlens.model import api

from ...fixtures import pages
from ...fixtures.pages import finding
from ..classroom.visitors import KEY

PAGES = ("/word?second=the", "/arithmetic?", "/axis?", "/two-spaces?")


def first(pattern, page):
    return html.unescape(re.search(pattern, page.text, re.S)[1])


def fields(page, *names):
    return [first(rf'value="([^"]*)"[^>]*\sname="{name}"', page) for name in names]


@pytest.mark.parametrize("space", ["reference", "everyday", "melville"])
@pytest.mark.parametrize("address", PAGES)
def test_each_page_opens_on_the_finding_of_its_json_version(client, address, space):
    page = client.get(f"{address}&space={space}").raise_for_status()
    assert client.get(first(r'href="(/api/[^"]*)"', page)).json()["finding"] == finding(page)


def test_the_promised_fields(client, reference):
    pair = client.get("/api/spaces/reference/similarity?a=happy&b=glad&step=0").json()
    happy, glad = (
        reference.space(0)
        .runs["real"]
        .unit([reference.corpus.index[word] for word in ("happy", "glad")])
    )
    assert pair["cosine"] == pytest.approx(happy @ glad, abs=1e-6) and 0 < pair["percentile"] < 1
    found = client.get("/api/spaces/everyday/analogy?a=man&b=king&c=woman").json()
    assert found["answers"][0]["word"] == "queen"
    assert {"king"} & {near["word"] for near in found["with_inputs"]}
    assert not {"king", "man", "woman"} & {near["word"] for near in found["only_c"]}


def test_the_sum_and_the_blanks_follow_each_other(client):
    def shown(**query):
        return fields(client.get("/arithmetic", params=query), "sum", "a", "b", "c")

    assert shown(sum="days+hour-day") == ["days+hour-day", "day", "days", "hour"]
    assert shown(sum="days+hour-day", c="year") == ["days − day + year", "day", "days", "year"]
    assert shown(sum="day+night") == ["day+night", "", "", ""]


@pytest.mark.parametrize(
    ("address", "field"),
    [
        ("/word?second=pizza", "second"),
        ("/arithmetic?sum=pizza-Italy%2BJapan", "sum"),
        ("/arithmetic?c=pizza", "c"),
        ("/arithmetic?", None),
        ("/axis?words=pizza", "words"),
        ("/axis?words=pizza+tea", None),
        ("/two-spaces?word=pizza", "word"),
        ("/two-spaces?word=whale", "word"),
        ("/two-spaces?word=elegance", "word"),
    ],
)
def test_everyday_is_one_click_away(client, address, field):
    page = client.get(f"{address}&experiment=reference")
    assert page.headers.get("X-Field") == field
    there = client.get(first(r'class="button primary" href="(.*?)"', page)).raise_for_status()
    assert "everyday" in str(there.url) and "button primary" not in there.text


@pytest.mark.parametrize(
    ("address", "offered"),
    [
        ("/word?word=ferrars", "/word?word=ferrars&experiment=reference"),
        ("/arithmetic?sum=ahab%2Bsea", "/arithmetic?sum=ahab%2Bsea&space=melville"),
        ("/two-spaces?word=ferrars", "/word?word=ferrars&experiment=reference"),
    ],
)
def test_a_word_that_everyday_lacks_is_offered_where_it_is_known(client, address, offered):
    assert pages.link(client.get(address), "main .primary") == offered
    assert client.get(offered).status_code == 200


def test_a_word_that_nothing_knows_is_offered_as_tokens(client):
    assert pages.link(client.get("/word?word=rizz"), ".kindly a") == "/write/tokens?text=rizz"


def test_own_work_is_offered_only_if_it_is_small_and_may_be_seen(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(listings, "MOST_NUMBERS_SEARCHED", 100)
    for name, dimensions in (("slang", 2), ("vast", 50)):
        words = [f"{name}{letter}" for letter in "abcdefghijkl"]
        vectors = np.random.default_rng(0).normal(size=(12, dimensions))
        api.Library(tmp_path / "home").save_space(api.make_space(name, words, vectors))
    site, key = serve(classroom=True, key=KEY), {"Authorization": f"Bearer {KEY}"}
    assert "space=slang" not in site.get("/word?word=slanga").text
    assert pages.link(site.get("/word?word=slanga", headers=key), ".primary").endswith("=slang")
    assert not pages.soup(site.get("/word?word=vasta", headers=key)).select(".error .primary")


def test_a_named_space_keeps_its_opening_word_and_links_stay_in_the_space(client):
    assert "“happy”" in finding(client.get("/word?space=everyday"))
    page = client.get("/word")
    assert pages.link(page, ".ways-on a") == "/?space=everyday&word=guitar"


def test_typed_groups_are_read_as_the_model_reads_and_drop_the_examples_second(client):
    assert client.get("/axis?experiment=reference&start=don't&end=do").status_code == 200
    assert client.get("/axis?space=everyday&words=nurse").status_code == 200


def test_a_space_of_odd_words_opens_everywhere_and_stays_text(serve, tmp_path):
    words = [f"<b>{number}</b>%{{z}}" for number in range(12)]
    for seed, name in enumerate(("odd", "odder")):
        vectors = np.random.default_rng(seed).normal(size=(12, 2))
        api.Library(tmp_path / "home").save_space(api.make_space(name, words, vectors))
    site = serve()
    for path in ("/word", "/arithmetic", "/axis", "/two-spaces"):
        query = {"space": "odd", "second": words[3], "words": " ".join(words[6:9])}
        page = site.get(path, params=query).raise_for_status()
        assert not re.search(r"<b>\d+</b>%", page.text) and "</b>%{z}" in finding(page), path
        assert not re.search(r"data-figure='[^']*%\{z", re.sub(r'"title":"[^"]*"', "", page.text))


def test_the_word_page_says_that_neighbours_carry_prejudice(client):
    page = client.get("/word?space=everyday&word=Muslim")
    assert "prejudices" in pages.text_of(page, ".prejudice")
    assert pages.link(page, ".prejudice a") == "/axis?space=everyday"
