"""What may befall the home folder, and what may be done to it by mistake."""

import errno
import os
import shutil
import tempfile
from types import SimpleNamespace

import pytest

from wordlens.model.storage.library import Library

from ...fixtures.samples import LABEL_FILE, designed_text, tiny_experiment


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


def failing(code):
    def fail(*arguments, **named):
        raise OSError(code, os.strerror(code))

    return fail


@pytest.mark.parametrize(
    ("module", "function", "instead", "cause"),
    [
        (tempfile, "TemporaryFile", failing(errno.EROFS), "Read-only file system"),
        (shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6), "only 1 MB free"),
    ],
    ids=["read-only", "full"],
)
def test_work_that_could_not_be_saved_never_starts(
    serve, home, command, monkeypatch, module, function, instead, cause
):
    client = serve()
    monkeypatch.setattr(module, function, instead)
    for reply in (
        client.post("/api/train"),
        client.post("/api/spaces", files={"file": b"cat 1 2"}),
        client.post("/api/experiments/tiny/umap"),
    ):
        assert (reply.status_code, cause in reply.json()["detail"]) == (409, True)
    assert client.get("/api/jobs").json()["jobs"] == []
    status, _, errors = command("train", "--name=new")
    assert (status, cause in errors, "Training" in errors) == (1, True, False)


def test_an_upload_that_fills_the_disk_says_so(serve, monkeypatch):
    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "rollover", failing(errno.ENOSPC))
    reply = serve().post("/api/train", files={"files": b"word " * 300_000})
    assert reply.json()["detail"] == "The upload cannot be kept: No space left on device."


def test_escapes_in_names_reach_the_terminal_as_text(command, tmp_path):
    escape = "\x1b]0;title\x07\x9b2J"
    text, labels = tmp_path / f"wald{escape}.txt", tmp_path / f"things{escape}.csv"
    text.write_text(designed_text(), encoding="utf-8")
    labels.write_text(LABEL_FILE.replace("tier", "\x1b[31mtier"), encoding="utf-8")
    runs = [
        command("train", text, "--name=odd", "--steps=1", "--labels", labels),
        command("report", "odd"),
        command("report", escape),
    ]
    assert [status for status, _, _ in runs] == [0, 0, 1]
    for _, printed, errors in runs:
        assert not set(printed + errors) & set("\x1b\x07\x9b")
        assert "\\u001b]0;title\\u0007" in printed + errors
