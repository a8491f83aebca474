"""The Write page, used by following its own links."""

import pytest

from ...fixtures.pages import finding, link, soup, text_of


def pick(client, page, column, place):
    looked_at = client.get(page.url.copy_set_param("at", place))
    return client.get(link(looked_at, f"[id^={column}-option]:not([aria-current])"))


def picked(page, column):
    return [word["id"] for word in soup(page).select(f".picked[id^={column}-]")]


@pytest.mark.parametrize("change", [{"temperature": 1.5}, {"temperature": 0}, {"seed": 1}])
def test_only_the_words_that_were_picked_count_as_picked(serve, no_models, change):
    client = serve()
    once = pick(client, client.get("/write"), "real", 4)
    changed = client.get(once.url.copy_merge_params(change))
    assert picked(changed, "real") == ["real-4"] and "Of its 19 " in text_of(changed, ".pairs")
    twice = client.get(pick(client, changed, "real", 7).url.copy_set_param("seed", 2))
    assert picked(twice, "real") == ["real-4", "real-7"] and "Of its 18 " in text_of(
        twice, ".pairs"
    )
    as_json = link(twice, "a[href^='/api/experiments/']")
    assert client.get(as_json).json()["finding"] == finding(twice)
    assert picked(pick(client, twice, "real", 2), "real") == ["real-2"]


def test_without_the_model_its_stored_text_stays_and_says_why(serve, no_models):
    def text(page):
        return [token.text for token in soup(page).select(".written [id^=lab-]")]

    client = serve()
    first = client.get("/write")
    assert len(text(first)) == 20 and "from the first rolls" not in first.text
    rolled, cut = client.get(link(first, "#roll-again")), client.get("/write?top_k=3&top_p=0.9")
    assert text(client.get("/write?top_k=0&top_p=1")) == text(first)
    for page in (rolled, cut, pick(client, first, "lab", 3)):
        assert text(page) == text(first) and "from the first rolls" in page.text
        assert picked(page, "lab") == []


def test_a_cut_is_described_and_a_word_that_was_cut_can_be_picked(serve, no_models):
    client = serve()
    page = client.get("/write?top_k=2&words=1")
    cut = client.get(link(page, ".twin a")).json()["runs"]["real"]["words"][0]["cut"]
    assert text_of(page, ".left-over") == (
        f"Only the 2 likeliest words can be picked. They had {cut['share']:.0%} of the probability."
    )
    rows = soup(page).select(".writers > :first-child .odds tbody td:last-child")
    assert [cell.text == "cut" for cell in rows] == [False, False, True, True, True, True]
    assert "you picked" in text_of(client.get(link(page, "#real-option-4")), ".writers h3")


def test_a_lesson_shows_a_control_that_it_names_or_that_its_address_sets(serve, no_models):
    def shown(query):
        page = soup(client.get(f"/write?words=1&{query}"))
        return {name for name in ("temperature", "top_k", "n") if page.select(f"[name={name}]")}

    client = serve()
    assert shown("show=controls,odds,plain") == {"temperature"}
    assert shown("show=controls,plain&top_p=0.5&n=2") == {"temperature", "top_k", "n"}
    assert shown("show=cut,ngram") == {"temperature", "top_k", "n"}
    for setting, is_open in (("", False), ("&temperature=0", True)):
        page = soup(client.get(f"/write?words=1&show=controls,plain{setting}"))
        assert page.select_one("details.settings").has_attr("open") == is_open


def test_the_red_words_are_those_that_end_a_pair_which_was_not_found(serve, no_models):
    client = serve()
    page = client.get("/write")
    for run, written in client.get(link(page, ".twin a")).json()["runs"].items():
        pairs = written["pairs"]
        red = [int(word["value"]) for word in soup(page).select(f".odd[id^={run}-]")]
        assert red == pairs["missing"] and len(red) == pairs["count"] - pairs["found"] > 0


def test_the_counting_column_agrees_with_its_json_and_takes_picks(serve, no_models):
    client = serve()
    page = client.get("/write?experiment=tuned&n=4")
    answer = client.get(link(page, ".twin a")).json()
    assert answer["finding"] == finding(page)
    marks = [mark.select("button") for mark in soup(page).select("#counting-column mark")]
    marked = [[int(word["value"]) for word in mark] for mark in marks]
    assert marked == answer["copied"]["counted"]["stretches"] != []
    assert f"“was full of” {answer['counts'][0]['total']} times" in text_of(page, ".context")
    assert f"{answer['losses']['network']:.2f}" in text_of(page, ".counting-losses")
    assert picked(pick(client, page, "counted", 2), "counted") == ["counted-2"]
    assert "no fair score" in text_of(client.get("/write?n=4&words=1"), ".counting-losses")


def test_a_start_that_only_the_small_model_refuses_still_reaches_the_lab(serve, no_models):
    client = serve()
    for text, why in (("2 + 2 =", "reads only words"), ("a" * 150, "letters")):
        page = client.get("/write", params={"text": text})
        assert page.status_code == 200 and why in text_of(page, ".writers .lede")
        assert "Download" in text_of(page, ".writers > :last-child")
    for query in ("text=+", "text=2&show=odds", "text=2&top_p=7"):
        assert client.get(f"/write?{query}").status_code == 422


def test_a_question_is_offered_the_view_that_answers(serve, no_models):
    def offered(text):
        page = soup(client.get("/write", params={"text": text, "words": 1}))
        return [offer["href"] for offer in page.select(".offer a")]

    client = serve()
    assert offered("When she came home") == [] and offered("when did she come")
    assert offered("What's <this>") == ["/write/ask?question=What%27s+%3Cthis%3E"]
    assert offered("2+2? ") and not offered("whatever she said") and not offered("how")
