import json

import numpy as np
import pytest

from ...fixtures.samples import LABEL_FILE, designed_text


def test_your_own_text_gets_seeds_and_its_own_checks(command, serve, tmp_path):
    (tmp_path / "text.txt").write_text(designed_text(), "utf-8")
    (tmp_path / "things.csv").write_text(LABEL_FILE, "utf-8")
    options = ["--steps", 8, "--dim", 8, "--seeds", 3, "--labels", tmp_path / "things.csv"]
    status, printed, _ = command("train", tmp_path / "text.txt", "--name", "own", *options)
    assert (status, "Over 3 seeds:" in printed) == (0, True)
    seeds = json.loads(command("report", "own", "--json")[1])["seeds"]
    assert [it["seed"] for it in seeds] == [0, 1, 2]

    client = serve()
    assert "Putting the doubts" in client.get("/evidence?experiment=own").text
    evidence = client.get("/api/experiments/own/evidence").json()
    assert evidence["seeds"][0]["results"] == seeds
    assert "Over 3 seeds" in evidence["doubts"]["luck"]["verdict"]["reason"]
    for doubt in evidence["doubts"]:
        page = client.get(f"/evidence/{doubt}?experiment=own")
        assert (page.status_code, "Not measured" in page.text) == (200, False)


def test_an_axis_is_the_cosine_with_the_groups_difference(client, reference):
    query = {"start": "House, letter zzyzx", "end": "see take"}
    axis = client.get("/api/experiments/reference/axis", params=query).json()
    table, index = reference.runs["real"].final.embeddings, reference.corpus.index
    unit = table / np.linalg.norm(table, axis=1, keepdims=True)
    line = unit[index["see"]] + unit[index["take"]] - unit[index["house"]] - unit[index["letter"]]
    assert axis["runs"]["real"]["cosines"] == pytest.approx(
        unit @ line / np.linalg.norm(line), abs=1e-3
    )
    assert axis["dropped"] == ["zzyzx"]
    listed = {it["word"] for end in axis["runs"]["real"]["ends"] for it in end}
    assert len(listed) == 20 and not listed & {"house", "letter", "see", "take"}


@pytest.mark.parametrize(
    ("start", "end", "cause"),
    [("", "see", "both groups"), ("zzyzx", "see", "zzyzx"), ("see", "See", "same words")],
)
def test_an_axis_that_cannot_be_drawn(client, start, end, cause):
    reply = client.get("/api/experiments/reference/axis", params={"start": start, "end": end})
    assert (reply.status_code, cause in reply.json()["detail"]) == (422, True)
