import json

import pytest

from ...fixtures.samples import LABEL_FILE, designed_text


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
    assert "Over 3 seeds" in evidence["doubts"]["luck"]["verdict"]["reason"]
    for doubt in evidence["doubts"]:
        page = client.get(f"/evidence/{doubt}?experiment=own")
        assert (page.status_code, "Not measured" in page.text) == (200, False)
