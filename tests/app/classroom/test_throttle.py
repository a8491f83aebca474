"""What one browser has spent on one kind of request does not hold up its other kinds."""

import asyncio
from types import SimpleNamespace

import pytest
from fastapi import Response
from fastapi.routing import iter_route_contexts

from wordlens.app.classroom import throttle

BUNDLE = "/api/experiments/reference/export?format=bundle"


@pytest.fixture
def waits(monkeypatch):
    """The seconds that requests were made to wait, on a clock that moves only while they do."""
    waited = []

    async def sleep(seconds):
        waited.append(seconds + 0.001)

    monkeypatch.setattr(throttle, "time", SimpleNamespace(monotonic=lambda: sum(waited)))
    monkeypatch.setattr(throttle, "asyncio", SimpleNamespace(sleep=sleep, Lock=asyncio.Lock))
    return waited


def test_a_download_holds_up_only_the_next_download(student, poll, waits, monkeypatch):
    monkeypatch.setattr(throttle, "SEAT_RATE", 2)
    ada = student()
    assert len(ada.get(BUNDLE).content) > 2_000_000
    assert ada.submit("/room/vote", poll=poll, option=1).status_code == 200
    assert ada.get("/api/room/tally", poll=poll).json()["votes"] == [0, 1]
    assert ada.get("/room/question", poll=poll).status_code == 200
    assert waits == []
    ada.get("/lessons/nouns/file")
    assert sum(waits) > 1


def test_long_pages_hold_up_neither_a_vote_nor_the_poll(student, poll, waits, monkeypatch):
    monkeypatch.setattr(throttle, "BYTES_A_REQUEST", 200)
    ada = student()
    ada.get("/probe")
    assert ada.get("/api/room").json()["joined"]
    assert ada.submit("/room/vote", poll=poll, option=1).status_code == 200
    assert ada.submit("/room/send", text="whale").status_code == 200
    assert waits == []
    ada.get("/probe")
    assert sum(waits) > 1


def test_every_route_that_sends_a_file_counts_as_a_download(client):
    routes = iter_route_contexts(client.app.routes)
    files = [route.path for route in routes if getattr(route, "response_class", None) is Response]
    assert "/api/spaces/{name}/region.csv" in files
    assert [path for path in files if throttle.kind_of(path) != "download"] == []
