"""Looking after stored experiments: renaming, deleting, labelling and comparing."""

import io
import sys

import pytest

from wordlens.model.storage.library import Library

from ...fixtures.pages import text_of
from ...fixtures.samples import LABEL_FILE, tiny_experiment

TINY = "/api/experiments/tiny"
ENGLISH_LABELS = (
    "word,class\n"
    + "".join(f"{word},family\n" for word in ("mother", "father", "sister", "brother", "aunt"))
    + "".join(f"{word},time\n" for word in ("day", "week", "month", "year", "hour", "eon"))
)


def own(client):
    listed = client.get("/api/experiments").json()["experiments"]
    return {entry["name"]: entry for entry in listed if not entry["shipped"]}


def test_rename_and_delete_by_api(serve, home):
    client = serve()
    before = client.get(TINY).json()
    assert client.patch(TINY, json={"name": "Der Bär"}).json() == {"name": "Der Bär"}
    assert client.get(TINY).status_code == 404
    assert client.get("/api/experiments/Der Bär").json() == before | {"name": "Der Bär"}
    assert client.delete("/api/experiments/Der Bär").status_code == 204
    assert own(client) == {}


def test_rename_and_delete_by_form(serve, home):
    client = serve()
    page = client.post("/experiments/tiny/rename", data={"to": "Der Bär"})
    assert (page.url.path, list(own(client))) == ("/experiments", ["Der Bär"])
    assert 'hx-post="/experiments/Der%20B%C3%A4r/delete"' in page.text
    client.post("/experiments/Der Bär/delete")
    assert own(client) == {}


@pytest.mark.parametrize(("to", "status"), [("../x", 422), ("Reference", 409), ("Queued ", 409)])
def test_a_rename_that_would_lose_work_is_refused(serve, home, jobs_wait, to, status):
    client = serve()
    client.post("/api/train", data={"name": "queued"})
    assert client.patch(TINY, json={"name": to}).status_code == status
    assert client.post("/experiments/tiny/rename", data={"to": to}).status_code == status
    assert list(own(client)) == ["tiny"]


@pytest.mark.parametrize("method", ["PATCH", "DELETE"])
def test_a_shipped_experiment_cannot_be_changed(serve, home, monkeypatch, method):
    # A copy stands in, so that a fault here cannot harm what ships.
    shipped = (home / "experiments" / "tiny").rename(home.parent / "reference")
    monkeypatch.setattr("wordlens.model.storage.library._SHIPPED_FOLDERS", {"reference": shipped})
    reply = serve().request(method, "/api/experiments/reference", json={"name": "mine"})
    assert reply.status_code == 409
    assert reply.json() == {"detail": "“reference” ships with Wordlens and cannot be changed."}
    assert shipped.is_dir()


def test_a_damaged_experiment_is_listed_with_why_and_the_rest_works(serve, home):
    Library(home).save(tiny_experiment("newer"))
    (home / "experiments/newer/experiment.json").write_text('{"format": 2}')
    (home / "experiments/tiny/runs.safetensors").write_bytes(b"short")
    client = serve()
    page = client.get("/experiments").text
    for name, why in {"tiny": "cut short", "newer": "from a newer Wordlens"}.items():
        assert why in own(client)[name]["unreadable"]
        assert why in page
        opened = client.get("/", params={"experiment": name})
        assert (opened.status_code, why in opened.text) == (409, True)
    assert client.get("/").status_code == 200


def test_labels_added_to_a_shipped_experiment_are_measured_and_can_be_removed(serve):
    client, reference = serve(), "/api/experiments/reference"
    added = client.post(f"{reference}/labels", files={"file": ("Ideas.csv", ENGLISH_LABELS)})
    assert added.status_code == 201
    assert added.json()["notes"][0].startswith("1 of the 11 words in “Ideas.csv” are not in")

    summary = client.get(f"{reference}?labels=ideas").json()
    assert (summary["corpus"]["measured"], summary["chance"]["probe"]) == (10, 0.5)
    assert summary["runs"]["real"]["curves"]["probe"]["steps"] == summary["stored_steps"]
    assert summary["runs"]["real"]["probe"] >= 0.9
    assert set(client.get(f"{reference}/map?labels=ideas").json()["classes"]) == {"family", "time"}
    assert client.get(reference).json()["labels"]["name"] == "word-class"

    assert client.delete(f"{reference}/labels/ideas").status_code == 204
    assert client.get(f"{reference}?labels=ideas").status_code == 404
    assert client.delete(f"{reference}/labels/word-class").status_code == 404


def test_labels_by_form_lead_to_their_map(serve, home):
    client = serve()
    page = client.post("/experiments/tiny/labels", files={"file": ("more.csv", LABEL_FILE)})
    assert (page.status_code, page.url.query) == (200, b"experiment=tiny&labels=more")
    client.post("/experiments/tiny/labels/things/delete")
    assert own(client)["tiny"]["label_sets"] == ["more"]


def test_labels_by_command(command, serve, home, tmp_path):
    (tmp_path / "more.csv").write_text(LABEL_FILE + "der,tier", encoding="utf-8")
    status, printed, _ = command("label", "tiny", tmp_path / "more.csv")
    assert status == 0
    assert "Label set more, from the file “more.csv”" in printed
    assert serve().get(f"{TINY}?labels=more").json()["corpus"]["measured"] == 13


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_report_prints_where_the_terminal_lacks_its_letters(command, home, monkeypatch, encoding):
    Library(home).rename("tiny", "λύκος")
    terminal = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", terminal)
        assert command("report", "λύκος")[0] == 0
    assert b"5,400 words" in terminal.buffer.getvalue()


def test_versus_shows_both_summaries(serve, home):
    client = serve()
    both = client.get("/api/versus?a=tiny&b=reference").json()
    alone = [client.get(f"/api/experiments/{name}").json() for name in ("tiny", "reference")]
    assert (both["experiments"], both["same_corpus"]) == (alone, False)
    assert both["finding"].startswith("These models read different texts")
    assert text_of(client.get("/versus?a=tiny&b=reference"), "h1") == both["finding"]
    for (a, b), outcome in {
        ("reference", "tuned"): "trained differently. The second beats the other",
        ("tuned", "reference"): "trained differently. The first beats the other",
        ("reference", "reference"): "“reference” ties with “reference”",
    }.items():
        finding = client.get(f"/api/versus?a={a}&b={b}").json()["finding"]
        assert finding.endswith(f"{outcome} at grouping words by type.")
    assert text_of(client.get("/versus?a=tuned&b=reference"), ".lede").startswith(
        "The second model had fewer training steps, a lower learning rate and 9 other"
    )
    assert client.get("/api/versus?a=tiny&b=tiny").json()["same_corpus"]
    assert client.get("/api/versus?a=tiny&b=nothing").status_code == 404


def test_deleting_says_when_label_sets_will_go_too(serve, home):
    client, warning = serve(), "for good? Its label sets go with it: things."
    assert warning in client.get("/experiments").text
    Library(home).save(tiny_experiment("second"))
    assert warning not in client.get("/experiments").text
