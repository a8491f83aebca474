"""What was made from the teacher's own files is seen only with the key, until it is shared."""

import io
import re
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from wordlens.app.jobs.job_queue import JobQueue
from wordlens.app.views.site import VIEWS
from wordlens.model.api import Library, make_space, shipped_corpus, train

from ...fixtures.samples import LABELS, TINY, designed_text, label_table, tiny_experiment
from ..classroom.visitors import KEY, Browser

FIXTURES = Path(__file__).parents[2] / "fixtures"
SECRETS = re.compile("käfer|k%C3%A4fer|weiher|pupils|slowest")
NAMES = re.compile("essays|register")
PUPILS = "".join(f"{word},slowest\n" for word in ("emma", "anne", "alice", "elinor", "jane"))
PUPILS += "".join(f"{word},quickest\n" for word in ("frank", "edward", "john", "mary", "lucy"))
LESSON = """title = "Quokkas"
experiment = "{}"
[[screen]]
title = "Look"
view = "/word?{}&show=neighbours"
"""


@pytest.fixture
def library(tmp_path):
    """It has the experiment `essays`, the space `register`, and labels for the shipped novels."""
    library, essays = Library(tmp_path / "home"), tiny_experiment("essays")
    library.add_labels(essays.corpus, label_table())
    library.save(essays)
    library.save_space(make_space("register", list(LABELS), np.eye(len(LABELS)) + 0.1))
    library.add_labels(shipped_corpus("novels"), label_table(PUPILS, "pupils.csv"))
    library.lessons.mkdir()
    return library


@pytest.fixture
def teacher(serve, library, no_models):
    return Browser(serve(classroom=True, key=KEY), Authorization=f"Bearer {KEY}")


@pytest.fixture
def visitor(teacher):
    browser = Browser(teacher.client)
    browser.join()
    return browser


@pytest.fixture
def unthrottled(serve, library, no_models):
    """A teacher and a visitor of a server with no room, as under Docker."""
    client = serve(host="0.0.0.0", key=KEY)
    return Browser(client, Authorization=f"Bearer {KEY}"), Browser(client)


def share(teacher, name, shared=True, **more):
    body = {"shared": shared, **more}
    return teacher.client.put(f"/api/spaces/{name}/shared", json=body, headers=teacher.headers)


def test_the_import_page_promises_privacy_only_where_there_is_a_key(unthrottled, serve):
    teacher, _ = unthrottled
    promise = "Only you can see what you import"
    assert promise in teacher.get("/import").text
    assert promise not in serve().get("/import").text


@pytest.mark.slow
def test_no_page_shows_or_offers_private_work(unthrottled):
    teacher, visitor = unthrottled
    assert SECRETS.search(teacher.get("/word", experiment="essays").text)
    assert NAMES.search(teacher.get("/word").text)
    for view in VIEWS:
        path = view.example
        plain = visitor.get(path).text
        assert not SECRETS.search(plain) and not NAMES.search(plain), path
        for naming in {"experiment", "space", "other", "a"} & view.takes.keys():
            if naming in ("other", "a") or view.picks_experiment:
                for name in ("essays", "register"):
                    assert not SECRETS.search(visitor.get(path, **{naming: name}).text), path


def test_no_route_gives_private_work(unthrottled):
    teacher, visitor = unthrottled
    query = dict.fromkeys(("word", "text", "prompt", "a", "b", "c", "start", "end", "sum"), "hund")
    query |= {"format": "csv", "other": "reference", "region": "", "words": "1"}
    paths = teacher.get("/openapi.json").json()["paths"]
    named = [path for path, methods in paths.items() if "{name}" in path and "get" in methods]
    assert len(named) > 20
    for path in named:
        for name in ("essays", "ESSAYS", "register"):
            reply = visitor.get(path.format(name=name), **query)
            assert reply.status_code == 404, path
            assert not NAMES.search(str(reply.json()["suggestions"])), path
    for path in ("/api/experiments", "/api/spaces"):
        assert NAMES.search(teacher.get(path).text)
        assert not re.search(f"{NAMES.pattern}|pupils", visitor.get(path).text)
    assert visitor.get("/api/versus", a="reference", b="essays").status_code == 404
    assert visitor.get("/api/spaces/reference/compare", other="essays").status_code == 404
    assert "käfer" not in visitor.get("/word/completions", experiment="essays", word="k").text


def test_a_private_name_is_answered_as_a_missing_one_is(visitor):
    private, missing = (visitor.get(f"/api/spaces/{name}").text for name in ("essays", "poems"))
    assert private.replace("essays", "poems") == missing and "not shared" in missing


def test_one_switch_shares_it_with_its_labels_and_takes_it_back(teacher, visitor):
    page = teacher.get("/experiments").text
    assert "Only you can see “essays”" in page and "lines of its text" in page
    assert share(visitor, "essays").status_code == 403
    assert teacher.submit("/experiments/essays/shared", shared="true").status_code == 204
    assert "Käfer" in visitor.get("/word", experiment="essays", word="käfer").text
    assert visitor.get("/api/spaces/essays").json()["labels"]["name"] == "things"
    assert "register" not in visitor.get("/word").text
    listed = {
        space["name"]: space["shared"] for space in teacher.get("/api/spaces").json()["spaces"]
    }
    assert (listed["essays"], listed["register"], listed["tuned"]) == (True, False, True)

    assert share(teacher, "essays", False).json()["shared"] is False
    assert visitor.get("/word", experiment="essays", word="käfer").status_code == 404


def test_sharing_follows_a_rename_and_not_the_name(teacher, visitor, library):
    share(teacher, "essays")
    library.rename("essays", "stories")
    library.save(tiny_experiment("essays"))
    assert [visitor.get(f"/api/spaces/{name}").status_code for name in ("stories", "essays")] == [
        200,
        404,
    ]


def test_labels_for_a_shipped_text_are_private_too(unthrottled, library):
    teacher, visitor = unthrottled

    def in_bundle():
        bundle = visitor.get("/api/spaces/everyday/export", format="bundle").content
        files = zipfile.ZipFile(io.BytesIO(bundle))
        return any(b"slowest" in files.read(name) for name in files.namelist())

    def is_seen():
        return visitor.get("/api/experiments/tuned", labels="pupils").status_code == 200

    fruit = "".join(f"{word},slowest\n" for word in ("red", "blue", "green", "pink", "black"))
    fruit += "".join(f"{word},other\n" for word in ("one", "two", "three", "four", "five"))
    library.add_labels(library.space("everyday"), label_table(fruit, "colours.csv"))
    assert not is_seen() and not in_bundle()
    assert share(teacher, "reference").status_code == 409
    assert share(teacher, "reference", label_set="nope").status_code == 404
    share(teacher, "reference", label_set="pupils")
    assert is_seen()

    # Another file of the same name was never shared.
    (library.home / "labels" / shipped_corpus("novels").hash / "pupils.labels.json").unlink()
    library.add_labels(shipped_corpus("novels"), label_table(PUPILS + "tom,slowest", "pupils.csv"))
    assert not is_seen()


def test_a_model_of_a_shipped_text_is_public_unless_it_was_given_labels(visitor, library):
    novels, recipe = shipped_corpus("novels"), replace(TINY, steps=1, dim=2)
    plain = train("plain", novels, recipe)
    scores = plain.known_scores | {"own": next(iter(plain.known_scores.values()))}
    library.save(plain)
    library.save(replace(plain, name="labelled", known_scores=scores))
    assert visitor.get("/api/spaces/plain/word", word="emma").status_code == 200
    assert visitor.get("/api/spaces/labelled/word", word="emma").status_code == 404


def test_what_an_earlier_release_stored_is_private(serve, tmp_path):
    shutil.copytree(FIXTURES / "format-1", tmp_path / "home")
    listing = serve(host="0.0.0.0", key=KEY).get
    with_key = listing("/api/spaces", headers={"Authorization": f"Bearer {KEY}"}).json()["spaces"]
    assert {space["name"] for space in with_key if not space["shipped"]} == {
        "frozen",
        "Frozen space",
    }
    assert all(space["shipped"] for space in listing("/api/spaces").json()["spaces"])


def test_a_frame_is_a_visitors_even_with_the_key(teacher):
    asked = {"experiment": "essays", "word": "hund", "show": "neighbours,framed"}
    assert teacher.get("/word", **asked).status_code == 404
    offer = teacher.get("/share", view="/word?experiment=essays").text
    assert "Other people cannot see “essays”" in offer
    share(teacher, "essays")
    assert teacher.get("/word", **asked).status_code == 200


def test_on_loopback_with_no_room_nothing_is_hidden(serve, library):
    client = serve()
    assert "käfer" in client.get("/word?experiment=essays&word=käfer&show=finding,framed").text
    assert "share-switch" not in client.get("/experiments").text


@pytest.mark.parametrize(
    ("experiment", "view", "needed"),
    [
        ("essays", "word=hund", ("essays", None)),
        ("reference", "space=register&word=hund", ("register", None)),
        ("reference", "labels=pupils", ("reference", "pupils")),
    ],
)
def test_a_lesson_waits_until_all_that_it_uses_is_shared(
    unthrottled, library, experiment, view, needed
):
    teacher, visitor = unthrottled
    (library.lessons / "ours.toml").write_text(LESSON.format(experiment, view))
    paths = ["/lessons/ours", *(f"/lessons/ours/{end}" for end in ("notes", "worksheet", "file"))]
    assert [visitor.get(path).status_code for path in paths] == [404] * 4
    assert "Quokkas" not in visitor.get("/lessons").text + visitor.get("/api/lessons").text
    assert "which you have not shared" in teacher.get("/lessons").text
    share(teacher, needed[0], label_set=needed[1])
    assert [visitor.get(path).status_code for path in paths] == [200] * 4


@pytest.mark.parametrize(
    "address",
    [
        "/attention?experiment=essays&text=der+hund",
        "/two-spaces?other=essays",
        "/versus?b=essays",
        "/lessons/ours",
        "/lessons/nouns?screen=2&state=experiment%3Dessays",
    ],
)
def test_the_room_follows_only_to_what_is_shared(teacher, visitor, library, address):
    (library.lessons / "ours.toml").write_text(LESSON.format("essays", "word=hund"))
    teacher.post("show", address="/probe")
    refusal = teacher.post("show", address=address)
    assert refusal.status_code == 409 and "not shared “essays”" in refusal.json()["detail"]
    assert visitor.get("/api/room").json()["address"] == "/probe"
    page = teacher.client.get(address, headers=teacher.headers).text
    assert "Phones cannot follow you here until you share “essays”" in page

    share(teacher, "essays")
    teacher.post("show", address=address)
    assert visitor.get("/api/room").json()["address"] == address


def test_the_rooms_address_is_withheld_once_it_is_private_again(teacher, visitor):
    share(teacher, "essays")
    teacher.post("show", address="/attention?experiment=essays&text=der+hund")
    assert "hund" in visitor.get("/api/room").json()["address"]
    share(teacher, "essays", False)
    assert visitor.get("/api/room").json()["address"] is None


def test_the_question_of_a_private_lesson_is_private(teacher, visitor, library):
    question = 'options = ["{nearest:hund}", "No"]\nreveal = "Yes"\n'
    (library.lessons / "ours.toml").write_text(LESSON.format("essays", "word=hund") + question)
    teacher.get("/lessons/ours")

    def statuses():
        paths = ("/api/room/tally", "/room/tally", "/room/question")
        replies = [visitor.get(path, poll="ours-1") for path in paths]
        replies += [visitor.post("vote", poll="ours-1", option=0)]
        replies += [visitor.submit("/room/vote", poll="ours-1", option=0)]
        return {reply.status_code for reply in replies}

    assert statuses() == {404}
    share(teacher, "essays")
    assert statuses() == {200}


def test_label_sets_stay_shared_while_another_shared_experiment_has_them(teacher, visitor, library):
    library.save(tiny_experiment("second"))
    for name in ("essays", "second"):
        share(teacher, name)
    share(teacher, "second", False)
    assert visitor.get("/api/spaces/essays", labels="things").status_code == 200
    share(teacher, "essays", False)
    assert list(library.home.rglob("*.shared")) == []


def test_the_room_is_not_told_a_private_name_that_a_link_carried_along(teacher, visitor):
    teacher.post("show", address="/lab/layers?experiment=essays&prompt=Hello")
    assert visitor.get("/api/room").json()["address"] == "/lab/layers?prompt=Hello"


@pytest.mark.parametrize("shared", [False, True])
def test_training_on_your_own_text_is_watched_only_if_it_is_shared(
    teacher, visitor, offline, monkeypatch, shared
):
    monkeypatch.setattr(JobQueue, "_manage", lambda queue: None)
    form = {"name": "diary", "text": designed_text(), "steps": 2, "dim": 4, "shared": shared}
    job_id = teacher.submit("/api/train", **form).json()["id"]
    job = teacher.client.app.state.services.training.find(job_id)

    def report(progress):
        job.state, job.progress = "running", progress

    def seen():
        texts = [visitor.get(path).text for path in ("/train", "/import", "/api/jobs")]
        replies = [visitor.get(f"{start}/jobs/{job_id}") for start in ("", "/api")]
        return {*("diary" in text for text in texts), *(not reply.is_error for reply in replies)}

    assert seen() == {shared}
    result = job.task(report)
    assert "käfer" in teacher.get("/train").text
    assert ("käfer" in visitor.get("/train").text) is shared
    job.state = "stopped"
    assert seen() == {False}
    job.state, job.result = "done", result
    assert visitor.get("/api/spaces/diary").is_success is shared
    assert "share-switch" in teacher.get("/train").text
    share(teacher, "diary", not shared)
    assert ("käfer" in visitor.get("/train").text) is not shared


def test_anyone_may_watch_training_on_a_named_text(teacher, visitor, jobs_wait):
    teacher.submit("/api/train", name="whale", corpus="moby-dick")
    assert [job["title"] for job in visitor.get("/api/jobs").json()["jobs"]] == ["whale"]


def test_the_command_shares_and_says_what_that_shows(command, visitor):
    status, printed, _ = command("share", "register")
    assert status == 0 and "all its words and vectors" in printed
    assert visitor.get("/api/spaces/register").status_code == 200
    assert command("share", "register", "--stop")[1] == "Only you can see “register”.\n"
    assert visitor.get("/api/spaces/register").status_code == 404
