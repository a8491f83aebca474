"""Picking words on the Write page, by following its own links."""

import pytest

from ...fixtures.pages import finding, link, soup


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
    assert picked(changed, "real") == ["real-4"] and "Of the 19 " in finding(changed)
    twice = client.get(pick(client, changed, "real", 7).url.copy_set_param("seed", 2))
    assert picked(twice, "real") == ["real-4", "real-7"] and "Of the 18 " in finding(twice)
    as_json = link(twice, "a[href^='/api/experiments/']")
    assert client.get(as_json).json()["finding"] == finding(twice)
    assert picked(pick(client, twice, "real", 2), "real") == ["real-2"]


def test_without_the_model_its_stored_text_stays_and_says_why(serve, no_models):
    def text(page):
        return [token.text for token in soup(page).select(".written [id^=lab-]")]

    client = serve()
    first = client.get("/write")
    assert len(text(first)) == 20 and "from the first rolls" not in first.text
    for page in (client.get(link(first, "#roll-again")), pick(client, first, "lab", 3)):
        assert text(page) == text(first) and "from the first rolls" in page.text
        assert picked(page, "lab") == []
