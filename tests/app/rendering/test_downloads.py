"""Those who download one file at the same time share the work of making it."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from wordlens.app.rendering.downloads import Spool, attachment
from wordlens.app.routes.train import exports
from wordlens.model.storage.library import Library

from ...fixtures.samples import LABEL_FILE, label_table

CSV = "/api/experiments/tiny/export?format=csv"


def test_a_reader_who_starts_late_gets_the_whole():
    spool = Spool(iter([b"one", b"", b"two", b"three"]))
    early, late = spool.read(), spool.read()
    assert next(early) + next(early) == b"onetwo"
    assert b"".join(late) == b"onetwothree"
    assert b"".join(early) == b"three"


def test_a_failure_reaches_every_reader():
    def pieces():
        yield b"half"
        raise OSError("gone")

    spool = Spool(pieces())
    for _ in range(2):
        with pytest.raises(OSError, match="gone"):
            list(spool.read())


@pytest.fixture
def made(monkeypatch):
    """The arguments of each export that was made. Its content waits for `made.go`."""

    class Made(list):
        go = threading.Event()

    def held_back(pieces):
        assert calls.go.wait(20)
        yield from pieces

    def as_one_file(*arguments):
        calls.append(arguments)
        name, pieces, kind = real(*arguments)
        return name, held_back(pieces), kind

    calls, real = Made(), exports.as_one_file
    monkeypatch.setattr("wordlens.app.rendering.downloads.ROOM_TO_SHARE", 0)
    monkeypatch.setattr(exports, "as_one_file", as_one_file)
    return calls


def test_one_export_serves_all_who_ask_until_something_changes(serve, home, made):
    client, library = serve(), Library(home)
    asked, send = [], client.app.state.shared_downloads.send

    async def counted(*arguments):
        asked.append(await send(*arguments))
        return asked[-1]

    def wait_for(count):
        deadline = time.monotonic() + 20
        while len(asked) < count and time.monotonic() < deadline:
            time.sleep(0.01)

    client.app.state.shared_downloads.send = counted
    with ThreadPoolExecutor(4) as pool:
        together = [pool.submit(client.get, f"{CSV}&labels=things") for _ in range(3)]
        wait_for(3)
        library.delete_labels(library.open("tiny"), "things")
        library.add_labels(library.open("tiny"), label_table(LABEL_FILE.replace(",", ",new ")))
        later = pool.submit(client.get, f"{CSV}&labels=things")
        wait_for(4)
        made.go.set()
    assert len(made) == 2
    [text] = {reply.result().text for reply in together}
    assert ",new " not in text and later.result().text.replace(",new ", ",") == text
    assert ",new " in later.result().text


@pytest.mark.parametrize(
    ("limit", "value"),
    [
        ("routes.train.exports.MOST_SHARED_NUMBERS", 10),
        ("rendering.downloads.ROOM_TO_SHARE", 10**20),
    ],
)
def test_a_file_that_could_fill_the_disk_is_sent_as_it_is_made(
    serve, home, monkeypatch, limit, value
):
    client = serve()
    shared = client.get(CSV).content
    monkeypatch.setattr(f"wordlens.app.{limit}", value)
    monkeypatch.delattr(client.app.state, "shared_downloads")
    assert client.get(CSV).content == shared


def test_a_download_is_named_for_browsers_and_for_curl():
    assert attachment('é "x".csv', iter([])).headers["content-disposition"] == (
        """attachment; filename="_ _x_.csv"; filename*=UTF-8''%C3%A9%20%22x%22.csv"""
    )
