"""Who may read and who may write."""

import re
import socket

import pytest
from fastapi.routing import iter_route_contexts

from wordlens.app.access.gate import NEEDS_KEY
from wordlens.app.factory import OPEN_WRITES
from wordlens.app.settings import Settings

KEY = "the-teachers-key"
TEACHER = {"Authorization": f"Bearer {KEY}"}
PUBLIC_URL = "https://school.example/wordlens"
OPEN_TO_ALL = {
    "/lab/anatomy",
    *(f"/api/lab/{name}" for name in ("pair", "knockout", "order", "anatomy", "write")),
    *(f"/api/lab/{name}" for name in ("layers", "context", "fill", "ablate", "induction")),
    *(f"/api/lab/{name}" for name in ("block", "skip", "grow", "sentences", "leave-out")),
    "/api/lab/ask",
    "/api/lab/surprise",
    "/join",
    "/room/vote",
    "/room/send",
    "/api/room/join",
    "/api/room/vote",
    "/api/room/send",
}


@pytest.fixture
def reachable(serve, home):
    return serve(host="0.0.0.0", key=KEY)


def write(client, prefix="", **headers):
    """The status of a harmless write."""
    address = f"{prefix}/api/experiments/tiny"
    return client.patch(address, json={"name": "tiny"}, headers=headers).status_code


def write_routes(client):
    routes = [
        (method, route.path)
        for route in iter_route_contexts(client.app.routes)
        for method in route.methods - {"GET", "HEAD", "OPTIONS"}
    ]
    assert {("POST", "/api/train"), ("DELETE", "/api/experiments/{name}")} <= set(routes)
    return [(method, path, re.sub(r"\{.*?\}", "tiny", path)) for method, path in routes]


def test_only_joining_voting_sending_and_asking_are_open(client):
    assert OPEN_WRITES == OPEN_TO_ALL
    assert OPEN_WRITES.issubset(path for _, path, _ in write_routes(client))


def test_every_other_write_refuses_a_stranger(serve, home, jobs_wait):
    client = serve(host="0.0.0.0", classroom=True, key=KEY)
    for method, path, address in write_routes(client):
        if path not in OPEN_WRITES:
            reply = client.request(method, address)
            assert (reply.status_code, reply.json()) == (403, {"detail": NEEDS_KEY}), path
    assert client.get("/api/experiments/tiny", headers=TEACHER).status_code == 200


def test_every_write_refuses_another_site_even_with_the_key(reachable, jobs_wait):
    for method, path, address in write_routes(reachable):
        headers = TEACHER | {"Origin": "https://other.example"}
        reply = reachable.request(method, address, headers=headers)
        assert (reply.status_code, "other sites" in reply.text) == (403, True), path


def test_by_default_only_this_machine_can_connect():
    assert Settings().host == "127.0.0.1"


@pytest.mark.parametrize("host", ["127.0.0.1", "::1", "localhost"])
def test_on_loopback_no_key_is_needed(serve, home, host):
    assert write(serve(host=host)) == 200


@pytest.mark.parametrize(
    "settings",
    [
        {"host": "0.0.0.0"},
        {"host": "::"},
        {"host": "192.0.2.7"},
        {"public_url": "https://school.example"},
        {"classroom": True},
    ],
    ids=str,
)
def test_where_others_can_connect_writing_needs_the_key(serve, home, settings):
    client = serve(key=KEY, **settings)
    assert write(client) == 403
    assert write(client, Authorization=f"Bearer {KEY[:-1]}") == 403
    assert write(client, **TEACHER) == 200


def test_a_stranger_may_read_and_export_and_never_sees_the_key(reachable):
    for path in ("/", "/train", "/experiments", "/teacher", "/api/jobs", "/openapi.json"):
        reply = reachable.get(path)
        assert (reply.status_code, KEY in reply.text) == (200, False)
    reachable.put("/api/spaces/tiny/shared", json={"shared": True}, headers=TEACHER)
    assert reachable.get("/api/experiments/tiny/export?format=word2vec").text.startswith("26 8\n")


def test_a_strangers_large_upload_is_told_of_the_key_and_not_of_a_limit(reachable, jobs_wait):
    reply = reachable.post("/api/train", files={"files": ("book.txt", b"word " * 100_000)})
    assert (reply.status_code, reply.json()) == (403, {"detail": NEEDS_KEY})


def test_the_teachers_link_signs_in_and_leaves_the_address_bar(reachable):
    page = reachable.get(f"/train?experiment=tiny&key={KEY}")
    assert str(page.url) == "http://localhost/train?experiment=tiny"
    assert "HttpOnly" in page.history[0].headers["set-cookie"]
    assert "Start training" in page.text
    assert write(reachable) == 200


@pytest.mark.parametrize(
    "padded", [f"{KEY} ", f"\t{KEY}\r\n", f"\N{NO-BREAK SPACE}{KEY}"], ids=repr
)
def test_white_space_around_the_key_is_ignored(serve, home, monkeypatch, padded):
    monkeypatch.setenv("WORDLENS_KEY", padded)
    client = serve(host="0.0.0.0")
    assert write(client, **TEACHER) == write(client, Authorization=f"Bearer  {KEY} ") == 200
    assert client.get("/teacher", params={"key": padded}).url.query == b""
    assert write(client) == 200


def test_a_blank_key_lets_nobody_in(serve, home, monkeypatch):
    monkeypatch.setenv("WORDLENS_KEY", " ")
    client = serve(host="0.0.0.0")
    client.get("/", params={"key": " "})
    assert write(client) == write(client, Authorization="Bearer  ") == 403


def test_a_wrong_link_says_so(reachable):
    assert "not this server's key" in reachable.get("/?key=wröng").text
    assert write(reachable) == 403


def test_signing_in_never_leads_to_another_site(reachable):
    reply = reachable.get(f"http://localhost//other.example/?key={KEY}", follow_redirects=False)
    assert reply.headers["location"] == "/other.example/"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://localhost:8001"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
    ids=str,
)
def test_cross_site_writes_are_refused_on_loopback_too(serve, home, headers, status):
    assert write(serve(), **headers) == status


def test_the_host_must_be_this_machine(serve):
    client = serve(allowed_hosts=("Teach.example",))

    def status(host):
        return client.get("/healthz", headers={"Host": host}).status_code

    ours = ["localhost:8000", "192.0.2.7:80", "[::1]:8000", socket.gethostname(), "teach.example."]
    others = ["other.example", "localhost.other.example", "127.0.0.1.other.example", "[", ""]
    assert [status(host) for host in ours] == [200] * 5
    assert [status(host) for host in others] == [400] * 5


@pytest.mark.parametrize("prefix", ["/wordlens", ""], ids=["kept by a proxy", "taken off"])
def test_under_a_path_prefix(serve, home, prefix):
    client = serve(public_url=PUBLIC_URL, key=KEY)
    page = client.get(f"{prefix}/word", headers={"Host": "school.example"})
    addresses = re.findall(r'(?:href|src|action|hx-get)="(/[^"]*)"', page.text)
    assert len(addresses) > 20
    assert [link for link in addresses if not link.startswith("/wordlens/")] == []

    assert "no experiment" in client.get(f"{prefix}/api/experiments/nothing").json()["detail"]
    assert write(client, prefix) == 403
    assert write(client, prefix, Origin="https://school.example", **TEACHER) == 200
    signed_in = client.get(f"{prefix}/train?key={KEY}", follow_redirects=False)
    assert signed_in.headers["location"] == "/wordlens/train"
