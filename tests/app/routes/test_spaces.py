"""One picker for experiments and spaces, and the map of either."""

import json
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from wordlens.app.views.packing import unpack_rows
from wordlens.app.views.site import SURPRISE, VIEWS
from wordlens.model.errors import InputError

ABOUT_ONE = [view for view in VIEWS if view.picks_experiment]


def page(client, address, status=200):
    reply = client.get(address, headers={"Accept": "text/html"})
    assert reply.status_code == status
    return BeautifulSoup(reply.text, "html.parser")


def maps(client, address, status=200):
    return json.loads(page(client, address, status).select_one("[data-maps]")["data-maps"])


def test_the_listing_and_a_word_agree_with_the_experiment(client):
    spaces = {entry["name"]: entry for entry in client.get("/api/spaces").json()["spaces"]}
    assert list(spaces) == ["reference", "tuned", "everyday", "melville", "school-facts"]
    assert (spaces["reference"]["words"], spaces["reference"]["dimensions"]) == (3109, 64)
    ours, theirs = (
        client.get(f"/api/{kind}/tuned/word?word=cat").json() for kind in ("spaces", "experiments")
    )
    assert ours["neighbours"] == theirs["runs"]["real"]["neighbours"]
    missing = client.get("/api/spaces/everyday/word?word=pizzza")
    assert (missing.status_code, missing.json()["suggestions"][0]) == (404, "pizza")


@pytest.mark.parametrize("view", ABOUT_ONE, ids=lambda view: view.path)
def test_a_view_shows_a_space_or_offers_a_trained_model(client, view):
    small = "model=one-head&" if view is SURPRISE else ""  # GPT-2 needs no experiment
    shown = page(client, f"{view.path}?{small}space=everyday", 200 if view.takes_spaces else 404)
    if view.picker_in_masthead:
        assert shown.select_one("#pick-experiment [selected]")["value"] == "everyday"
    if view.takes_spaces:
        assert "huffled" not in shown.select_one("main").text
    else:
        assert "needs a trained model" in shown.h1.text
        assert (
            shown.select_one("main .primary")["href"] == f"{view.path}?{small}experiment=reference"
        )


def test_a_word_that_everyday_has_is_one_click_away(client):
    for path in ("/", "/word"):
        link = page(client, f"{path}?experiment=tuned&word=pizza", 404).select_one(".error .button")
        assert link["href"] == f"{path}?word=pizza&space=everyday"
        assert page(client, f"{path}?word=zzyzx", 404).select(".error .button") == []


def test_links_to_everyday_pass_an_experiment_of_that_name(serve, tmp_path):
    frozen = Path(__file__).parents[2] / "fixtures/format-1/experiments/frozen"
    shutil.copytree(frozen, tmp_path / "home/experiments/everyday")
    client = serve()
    assert "emma.txt" in page(client, "/?experiment=everyday").text
    invitation = page(client, "/").select_one(".onward a")["href"]
    assert "pizza" in maps(client, invitation)["words"]


def test_a_large_space_maps_its_commonest_words_and_what_is_searched_for(client):
    address = "/?space=everyday&labels=word-class"
    assert "has 5,000 of them" in page(client, address).text
    plain, searched = (maps(client, f"{address}&word={word}") for word in ("", "carrots"))
    assert len(plain["words"]) == 5000 and "carrots" not in plain["words"]
    assert searched["words"][searched["pick"]["word"]] == "carrots"


def test_a_picked_word_has_the_neighbours_of_each_stored_step(client, reference):
    shown = maps(client, "/?word=happy&step=700")
    assert [step for step, _ in shown["pick"]["neighbours"]] == reference.stored_steps
    for step, by_run in shown["pick"]["neighbours"]:
        runs = client.get(f"/api/experiments/reference/word?word=happy&step={step}").json()["runs"]
        for run, places in by_run.items():
            true = [near["word"] for near in runs[run]["neighbours"]]
            assert [shown["words"][at] for at in places] == true


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("words=zzyzx", 404, "does not know the word “zzyzx”"),
        ("words=" + "+".join(f"w{at}" for at in range(201)), 422, "may have 200 words"),
        ("projection=own&left=she", 422, "same words"),
        ("projection=own&up=zzyzx", 404, "does not know the word “zzyzx”"),
        ("region=g", 422, "cut short or damaged"),
        ("region=A", 422, "words that “reference” lacks"),
        ("region=___A", 422, "words that “reference” lacks"),
    ],
)
def test_a_mistake_is_named_and_the_maps_stay(client, query, status, cause):
    shown = page(client, f"/?{query}", status)
    assert [error for error in shown.select(".fold[open] .error") if cause in error.text]
    assert len(shown.select(".word-map")) == 2


def test_a_region_is_packed_as_the_gaps_between_its_rows():
    assert unpack_rows("BAAfhAhgA") == [1, 2, 3, 35, 68, 1093]
    with pytest.raises(InputError):
        unpack_rows("A" * 9000)


def test_a_region_at_an_early_step_is_measured_then(client):
    def cosine(step):
        reply = client.get(f"/api/spaces/tuned/region?region=hA{'A' * 30}&step={step}")
        return reply.json()["runs"]["real"]["cosine"]

    assert cosine(0) == pytest.approx(0, abs=0.02) and cosine(5000) > 0.05
    shown = page(client, f"/?experiment=tuned&region=hA{'A' * 30}")
    assert shown.select_one(".region b").text == f"{cosine(5000):.2f}"


@pytest.mark.parametrize(
    ("query", "title", "colour"),
    [
        ("", "UMAP", "food"),
        ("&word=pizza", "UMAP", "food"),
        ("&labels=topics", "PCA", "food"),
        ("&projection=umap", "UMAP", "noun"),
        ("&show=maps,plain", "PCA", "noun"),
    ],
)
def test_everyday_opens_on_its_topics_unless_the_address_says_otherwise(
    client, query, title, colour
):
    shown = maps(client, f"/?space=everyday{query}")
    assert shown["title"].startswith(title)
    assert colour in [kind["name"] for kind in shown["kinds"]]


def test_everydays_opening_is_shared_as_shown_and_does_not_follow_the_visitor(client):
    shown = page(client, "/?space=everyday")
    assert "topics%26projection%3Dumap" in shown.select_one("footer a[href^='/share']")["href"]
    assert not shown.select(".sections a[href*=topics]")


def test_a_word_and_its_neighbours_are_selected_in_one_tap(client):
    picked = page(client, "/?space=everyday&word=pizza")
    near = {word.text for word in picked.select(".marked p:first-child .word")}
    selected = maps(client, picked.select_one(".player .button")["href"])
    assert {selected["words"][at] for at in selected["region"]} == near
    assert len(near) == 11 and selected["title"].startswith("UMAP")


@pytest.mark.parametrize(
    ("sentence", "typed", "drawn"),
    [
        ("My dog ate my pizza, omg! OMG!", {"my", "dog", "ate", "pizza"}, 4),
        ("omg, pizza!", {"pizza"}, 6),
        ("omg!", set(), 5000),
    ],
)
def test_any_sentence_gives_a_lesson_a_map(client, sentence, typed, drawn):
    shown = page(client, f"/?space=everyday&words={sentence}&show=maps,real,plain")
    described = json.loads(shown.select_one("[data-maps]")["data-maps"])
    assert {described["words"][at] for at in described["typed"]} == typed
    assert len(described["words"]) == drawn
    assert shown.select_one(".notice bdi").text.lower() == "“omg”"
