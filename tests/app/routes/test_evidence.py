import json

import pytest

from wordlens.model.evidence.argument import QUESTIONS

from ...fixtures.pages import soup, text_of
from ...fixtures.samples import LABEL_FILE, designed_text


def test_a_doubt_heads_its_own_page_and_leads_to_the_others(client):
    claim, doubt = (soup(client.get(path)) for path in ("/evidence", "/evidence/order"))
    for page in (claim, doubt):
        assert [link.span.text for link in page.select(".doubt")] == [*QUESTIONS.values()]
    assert claim.select_one("#conclusion").text.startswith("The model really does group")
    assert QUESTIONS["order"] in doubt.h1.text and doubt.select(".chart")
    assert not claim.select(".chart") and not doubt.select("#conclusion")
    assert [link["href"] for link in doubt.select(".doubt[aria-current=true]")] == [
        "/evidence/order"
    ]

    alone = soup(client.get("/evidence/order?show=finding"))
    assert QUESTIONS["order"] in alone.h1.text and not alone.select(".doubts, #conclusion")


@pytest.mark.parametrize("path", ["/evidence/counting", "/versus"])
def test_the_rule_stands_unfolded_beside_the_word_beats(client, path):
    shown = text_of(client.get(path), "#result > .fine:last-of-type")
    assert "more than 5 percentage points, and also by more than 2 standard errors" in shown


@pytest.mark.slow
def test_your_own_text_gets_seeds_and_its_own_checks(command, serve, tmp_path):
    (tmp_path / "text.txt").write_text(designed_text(), "utf-8")
    (tmp_path / "things.csv").write_text(LABEL_FILE, "utf-8")
    options = ["--steps", 8, "--dim", 8, "--seeds", 3, "--labels", tmp_path / "things.csv"]
    status, printed, _ = command("train", tmp_path / "text.txt", "--name", "own", *options)
    assert (status, "Over 3 seeds:" in printed) == (0, True)
    seeds = json.loads(command("report", "own", "--json")[1])["seeds"]
    assert [result["seed"] for result in seeds] == [0, 1, 2]

    client = serve()
    assert "Putting the doubts" in client.get("/evidence?experiment=own").text
    evidence = client.get("/api/experiments/own/evidence").json()
    assert evidence["seeds"][0]["results"] == seeds
    assert "from 3 random starts" in evidence["doubts"]["luck"]["verdict"]["reason"]
    for doubt in evidence["doubts"]:
        page = client.get(f"/evidence/{doubt}?experiment=own")
        assert (page.status_code, "Not measured" in page.text) == (200, False)
