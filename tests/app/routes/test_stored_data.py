"""What may befall the home folder, and what may be done to it by mistake."""

import os
import shutil

import pytest

from wordlens.model.storage.library import Library

from ...fixtures.samples import tiny_experiment


def test_a_name_that_is_not_text_is_skipped(serve, home):
    odd = os.fsdecode(b"caf\xe9")
    [labels] = home.glob("labels/*/things.labels.json")
    shutil.copy(labels, labels.with_name(f"{odd}.labels.json"))
    shutil.copytree(home / "experiments/tiny", home / "experiments" / odd)
    for folder in ("lessons", f"spaces/{odd}"):
        (home / folder).mkdir(parents=True)
    (home / "lessons" / f"{odd}.toml").touch()
    client = serve()
    for page in ("/?experiment=tiny", "/experiments", "/lessons", "/api/experiments"):
        assert "caf" not in client.get(page).raise_for_status().text


@pytest.mark.parametrize(
    "call",
    [
        "DELETE /api/experiments/TINY",
        "DELETE /api/spaces/TINY",
        "DELETE /api/experiments/TINY/labels/things",
        "POST /experiments/TINY/delete",
    ],
)
def test_deleting_needs_the_name_as_it_is_spelt(serve, home, call):
    client = serve()
    assert client.request(*call.split()).status_code == 404
    assert client.get("/api/experiments/TINY?labels=things").json()["name"] == "tiny"


def test_removing_a_shared_label_set_names_those_that_lose_it(serve, home):
    client = serve()
    assert "also go from" not in client.get("/experiments").text
    Library(home).save(tiny_experiment("zwei Bären"))
    assert "“things”? It will also go from “zwei Bären”." in client.get("/experiments").text
    reply = client.delete("/api/experiments/tiny/labels/things")
    assert (reply.status_code, reply.headers["also-removed-from"]) == (204, "zwei%20B%C3%A4ren")
