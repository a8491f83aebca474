"""Real processes that are interrupted: nothing half-written, no orphan, no earlier work lost."""

import os
import signal
import sys
import time
from contextlib import contextmanager

import httpx2
import psutil
import pytest

from wordlens.model.storage.library import Library

from ...fixtures.processes import eventually, has_ended, wordlens
from ...fixtures.samples import designed_text, tiny_experiment

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="These use POSIX signals.")

# A process that is started in the background ignores Ctrl-C unless it is told otherwise.
HEAR_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"

SLOW_DISK = """
import os, time
def fsync(descriptor):
    time.sleep(600)
os.fsync = fsync
"""


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text.txt").write_text(designed_text(), encoding="utf-8")
    return tmp_path / "text.txt"


def assert_only_earlier_work(home):
    library = Library(home)
    assert [entry.name for entry in library.entries() if not entry.shipped] == ["tiny"]
    assert library.open("tiny").runs["real"].history == tiny_experiment().runs["real"].history
    library.save(tiny_experiment("new"))
    left = {path.name for path in (home / "experiments").iterdir()}
    assert left - {".lock"} == {"new", "tiny"}


@contextmanager
def training_server(home, text, steps):
    """A server, with a function that gives its job's status."""
    with wordlens(
        "serve", "--port=0", "--no-browser", "--home", home, before=HEAR_CTRL_C
    ) as server:
        address = server.stdout.readline().split()[-1]
        assert address.startswith("http://127.0.0.1:")
        with httpx2.Client(base_url=address, timeout=None, trust_env=False) as client:
            fields, files = {"name": "new", "steps": steps}, {"files": text.read_bytes()}
            job = client.post("/api/train", data=fields, files=files).json()

            def status():
                time.sleep(0.2)  # faster polling would take the processor from the worker
                return client.get(f"/api/jobs/{job['id']}").json()

            yield server, status


def children(process):
    found = [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
    assert found
    return found


@pytest.mark.slow
def test_ctrl_c_stops_training_on_the_command_line(home, text):
    options = ("--name=new", "--steps=20000", "--home", home)
    with wordlens("train", text, *options, before=HEAR_CTRL_C) as training:
        shown = ""
        while "Training" not in shown:
            shown = training.stderr.readline()
            assert shown, "It ended before it trained."
        training.send_signal(signal.SIGINT)
        errors = training.communicate()[1]
    assert (training.returncode, errors.splitlines()[-1]) == (130, "wordlens: stopped.")
    assert_only_earlier_work(home)


@pytest.mark.slow
def test_ctrl_c_stops_a_server_and_its_worker_quietly(home, text):
    with training_server(home, text, steps=20_000) as (server, job):
        eventually(lambda: job()["stage"])
        started = children(server)
        os.killpg(server.pid, signal.SIGINT)  # a terminal signals the whole group
        assert "Traceback" not in server.communicate()[1]
    assert eventually(lambda: all(map(has_ended, started)))
    assert_only_earlier_work(home)


@pytest.mark.slow
def test_a_server_killed_during_a_save_leaves_only_a_note(home, text, tmp_path, monkeypatch, serve):
    (tmp_path / "sitecustomize.py").write_text(SLOW_DISK)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with training_server(home, text, steps=1) as (server, job):
        half_written = home / "experiments/.partial/runs.safetensors"
        assert eventually(lambda: half_written.exists() or job()["error"]) is True
        started = children(server)
        server.kill()
        assert eventually(lambda: all(map(has_ended, started)))
    [lost] = serve().get("/api/jobs").json()["jobs"]
    assert (lost["title"], lost["state"]) == ("new", "failed")
    assert_only_earlier_work(home)


@pytest.mark.slow
def test_a_disk_that_fills_up_is_said_plainly(home, text):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))"
    # Nor may Python's own cache files be cut short.
    limit += "; import sys; sys.dont_write_bytecode = True"
    options = ("--name=new", "--steps=1", "--home", home)
    with wordlens("train", text, *options, before=limit) as training:
        errors = training.communicate()[1]
    assert training.returncode == 1
    assert errors.endswith("wordlens: Nothing was saved or changed: File too large.\n")
    assert_only_earlier_work(home)
