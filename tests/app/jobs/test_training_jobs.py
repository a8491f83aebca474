"""Training from the page: the queue, the live view and the UMAP job."""

from dataclasses import replace
from threading import Event

import numpy as np
import pytest

from wordlens.app.jobs import tasks
from wordlens.model.errors import ConflictError
from wordlens.model.progress import ignore
from wordlens.model.storage.library import Library
from wordlens.model.training.live import Watcher
from wordlens.model.training.recorder import Recorder
from wordlens.model.training.request import TrainingRequest
from wordlens.model.vectors.measures import measure

from ...fixtures.processes import eventually
from ...fixtures.samples import (
    LABEL_FILE,
    TINY,
    designed_corpus,
    designed_text,
    label_table,
    tiny_experiment,
)

FILES = {"files": ("wald.txt", designed_text()), "labels": ("things.csv", LABEL_FILE)}


def status(client, job):
    return client.get(f"/api/jobs/{job['id']}").json()


def queued(client, job):
    """The job itself. Polling it over HTTP would take the processor from its worker."""
    return client.app.state.services.training.find(job["id"])


def ended(client, job):
    eventually(lambda: not queued(client, job).active)
    return status(client, job)


@pytest.mark.slow
def test_a_job_is_watched_and_stopped_and_the_next_is_saved(serve, tmp_path):
    client = serve()
    long, short = (
        client.post("/api/train", data={"name": name, "steps": steps}, files=FILES).json()
        for name, steps in {"long": 20_000, "short": 4}.items()
    )
    watched = queued(client, long)
    eventually(lambda: getattr(watched.progress, "share", None) or not watched.active)
    assert 0 < status(client, long)["share"] < 1

    reloaded = client.get("/train").text
    assert "of 20,000" in reloaded
    assert "Waiting. It is number 1 in the queue" in reloaded
    assert all(said in reloaded for said in ("real sentences", "shuffled sentences", "löwe"))
    assert client.post(f"/train/{long['id']}/stop").status_code == 200

    assert [ended(client, job)["state"] for job in (long, short)] == ["stopped", "done"]
    assert 'href="/?experiment=short&amp;labels=things"' in client.get("/train").text
    assert client.get("/api/experiments/short").json()["corpus"]["measured"] == 12
    assert [path.name for path in (tmp_path / "home/experiments").glob("[!.]*")] == ["short"]


def test_stop_just_after_the_save_says_finished(serve, home):
    client = serve()
    job = client.post("/api/train", data={"name": "late", "steps": 20_000}, files=FILES).json()
    eventually(lambda: status(client, job)["state"] == "running")
    Library(home).save(tiny_experiment("late"))  # as its worker would, a moment before it says so
    assert client.delete(f"/api/jobs/{job['id']}").json()["state"] == "done"
    page = client.get("/train").text
    assert "Finished and saved." in page
    assert 'href="/?experiment=late' in page


def test_the_page_shows_runs_that_are_caught_while_recording_a_step(serve, jobs_wait, monkeypatch):
    client, corpus = serve(), designed_corpus()
    job = queued(client, client.post("/api/train").json())
    labels = label_table().for_corpus(corpus)
    runs = {run: Recorder(corpus, corpus.ids, TINY, 0, [labels]) for run in ("real", "shuffled")}
    watcher, looks = Watcher(corpus, labels, runs), []

    def look_then_measure(*arguments):
        looks.append(watcher.look())
        return measure(*arguments)

    monkeypatch.setattr("wordlens.model.training.recorder.measure", look_then_measure)
    for recorder in runs.values():
        recorder.train(Event(), steps=[0, TINY.steps])

    job.state, pages = "running", []
    for look in looks:
        job.progress = look
        pages.append(client.get("/train"))
    assert [page.status_code for page in pages] == [200] * 4
    assert ["on new text (thin lines)" in page.text for page in pages] == [False, True, True, True]
    assert ['data-series="shuffled, held out"' in page.text for page in pages[2:]] == [False, True]


def test_the_queue_holds_five_and_a_place_can_be_given_up(serve, jobs_wait):
    client = serve()
    jobs = [client.post("/api/train").json() for _ in range(5)]
    assert [job["title"] for job in jobs] == [f"quick-{number}" for number in range(1, 6)]
    full = client.post("/api/train")
    assert (full.status_code, "queue is full" in full.json()["detail"]) == (503, True)

    assert client.delete(f"/api/jobs/{jobs[1]['id']}").json()["state"] == "stopped"
    assert client.post("/api/train").json()["title"] == "quick-2"
    assert len(client.get("/api/jobs").json()["jobs"]) == 6


def test_after_a_restart_the_page_says_which_jobs_did_not_run(serve, home, jobs_wait):
    first = serve()
    names = ["zebra", "given-up", "apple", "saved"]
    jobs = [first.post("/api/train", data={"name": name}).json() for name in names]
    first.delete(f"/api/jobs/{jobs[1]['id']}")
    assert serve().get("/api/jobs").json()["jobs"] == []  # they are still the first server's

    first.app.state.services.training.close()
    Library(home).save(tiny_experiment("saved"))
    (home / ".jobs/cut-short.json").write_text("{")
    second = serve()
    listed = second.get("/api/jobs").json()["jobs"]
    states = [(job["title"], job["state"]) for job in listed]
    assert states == [("zebra", "failed"), ("apple", "failed"), ("saved", "done")]
    assert status(second, jobs[0])["error"].endswith("nothing of it was saved. Start it again.")
    assert second.get("/train").text.count("Wordlens was closed before this was done") == 2
    assert not (home / ".jobs").exists()


def test_a_name_in_the_queue_is_taken(serve, jobs_wait):
    client = serve()
    client.post("/api/train", data={"name": "mine"})
    again = client.post("/api/train", data={"name": "MINE"})
    assert (again.status_code, "already in the queue" in again.text) == (409, True)
    # A request that was checked before the first was queued must not pass for that one.
    with pytest.raises(ConflictError, match="already in the queue"):
        client.app.state.services.tasks.start_training(TrainingRequest("mine", "moby-dick", TINY))


@pytest.mark.slow
def test_the_umap_view_is_made_when_first_asked_for(serve, home, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # compiling takes a minute, and 26 words do not
    client, view = serve(), "/api/experiments/tiny/map?projection=umap"
    assert "has not been made yet" in client.get(view).json()["detail"]
    job = client.post("/api/experiments/tiny/umap").json()
    assert f"/jobs/{job['id']}" in client.post("/experiments/tiny/umap").text

    assert ended(client, job)["error"] is None
    assert client.get(f"/jobs/{job['id']}").headers["hx-trigger"] == "page-outdated"
    made = client.get(view).json()
    assert (made["projection"], made["steps"], len(made["words"])) == ("umap", [8], 12)
    for run in made["runs"].values():
        assert np.ptp(run["x"]) > 0.5
        assert np.max(run["x"]) == pytest.approx(-np.min(run["x"]), abs=0.02)
    with_an_unmapped_word = client.get("/?experiment=tiny&word=der&projection=umap")
    assert with_an_unmapped_word.status_code == 200 and "NaN" not in with_an_unmapped_word.text


def test_a_umap_job_follows_each_rename(serve, home, jobs_wait, monkeypatch):
    client, library = serve(), Library(home)
    library.save(replace(tiny_experiment("another"), seed=5))

    def rename_meanwhile(experiment, labels):
        client.patch("/api/experiments/second", json={"name": "third"}).raise_for_status()
        return dict.fromkeys(experiment.runs, np.ones((26, 2), np.float32))

    monkeypatch.setattr(tasks, "umap_view", rename_meanwhile)
    client.post("/api/experiments/tiny/umap")
    library.rename("tiny", "second")
    [job] = client.app.state.services.training.jobs
    assert job.task(ignore).name == "third"
    assert library.open("third").umap
    assert not library.open("another").umap
