import socket

import pytest

from .visitors import KEY, Browser


@pytest.fixture
def loopback_only(monkeypatch):
    """`wordlens check` would otherwise try its port on every interface."""
    create = socket.create_server
    monkeypatch.setattr(
        socket, "create_server", lambda at, **more: create(("127.0.0.1", at[1]), **more)
    )


@pytest.fixture
def teacher(serve):
    return Browser(serve(classroom=True, key=KEY), Authorization=f"Bearer {KEY}")


@pytest.fixture
def student(teacher):
    def arrive():
        browser = Browser(teacher.client)
        browser.join()
        assert browser.get("/api/room").json()["joined"]
        return browser

    return arrive


@pytest.fixture
def poll(teacher):
    return teacher.post("ask", question="Nouns?", options=["Yes", "No"], correct="No").json()[
        "poll"
    ]
