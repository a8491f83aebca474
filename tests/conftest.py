"""What every test shares: a server in the test's own process, and the rules for running them."""

import gc
import os

import pytest
from fastapi.testclient import TestClient

from wordlens.app.factory import create_app
from wordlens.app.rendering.frame import has_usual_model
from wordlens.app.settings import Settings
from wordlens.model.errors import UnavailableError
from wordlens.model.storage.library import Library
from wordlens.model.text import nltk_data


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Collecting imports torch and transformers. Spare the garbage collector their many objects."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_collection_modifyitems(items):
    """A file's tests stay on one worker, so that their shared fixtures are built once.

    The cases of a slow sweep go to whichever worker is free.
    """
    for test in items:
        is_sweep = test.get_closest_marker("slow") and test.get_closest_marker("parametrize")
        if not is_sweep:
            test.add_marker(pytest.mark.xdist_group(test.nodeid.partition("::")[0]))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"In CI nothing may be skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test may touch the real home folder, even by forgetting to name one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORDLENS_HOME", str(tmp_path_factory.mktemp("default-home")))
        patch.delenv("WORDLENS_KEY", raising=False)
        yield


@pytest.fixture(autouse=True)
def forget_which_models_are_there():
    """The server remembers that for a second, and the test before may have had other models."""
    has_usual_model.cache_clear()


@pytest.fixture(scope="session")
def with_nltk_data():
    try:
        nltk_data.require(*nltk_data.TAGGER, *nltk_data.TEXTS)
    except UnavailableError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def reference(private_home):
    return Library().open("reference")


@pytest.fixture(scope="session")
def word_class(reference):
    return Library().labels(reference)


@pytest.fixture
def serve(tmp_path):
    """Starts an app with the given settings, on a home folder of the test's own."""
    clients = []

    def start(**settings):
        app = create_app(Settings(**{"home": tmp_path / "home"} | settings))
        clients.append(TestClient(app, base_url="http://localhost").__enter__())
        return clients[-1]

    yield start
    for client in clients:
        client.__exit__(None, None, None)


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    """One app for the tests that change nothing."""
    app = create_app(Settings(home=tmp_path_factory.mktemp("home")))
    with TestClient(app, base_url="http://localhost") as started:
        yield started
