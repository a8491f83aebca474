from collections.abc import Generator

import pytest

from wordlens.app.cli.arguments import main
from wordlens.app.jobs.job_queue import Job, JobQueue
from wordlens.model.errors import WordlensError
from wordlens.model.progress import ignore
from wordlens.model.storage.library import Library

from ..fixtures.samples import label_table, tiny_experiment


@pytest.fixture
def home(tmp_path):
    """The home folder that `serve` uses. It holds the experiment `tiny`, labelled by `things`."""
    library, experiment = Library(tmp_path / "home"), tiny_experiment()
    library.add_labels(experiment.corpus, label_table())
    library.save(experiment)
    return library.home


@pytest.fixture
def no_models(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "no-models"))


@pytest.fixture
def offline(monkeypatch):
    monkeypatch.setenv("WORDLENS_OFFLINE", "1")


@pytest.fixture
def command(tmp_path, capsys, offline):
    """Runs `wordlens …` on the test's home folder, and gives its status, output and errors."""

    def run(*arguments):
        status = main([*map(str, arguments), "--home", str(tmp_path / "home")])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def jobs_at_once(monkeypatch, offline):
    """Does each job inside its request, which saves the seconds that a worker takes to start."""

    def result_of(task):
        result = task(ignore)
        if isinstance(result, Generator):  # it yields its result so far, or None
            return [None, *(so_far for so_far in result if so_far is not None)][-1]
        return result

    def submit(queue, kind, title, task, key=None, tidy=None, kept=None, owner=None):
        try:
            return Job(kind, title, key, None, state="done", result=result_of(task))
        except WordlensError as error:
            return Job(kind, title, key, None, state="failed", error=error)

    monkeypatch.setattr(JobQueue, "submit", submit)


@pytest.fixture
def jobs_wait(monkeypatch):
    """No job ever leaves the queue."""
    monkeypatch.setattr(JobQueue, "_manage", lambda queue: None)
