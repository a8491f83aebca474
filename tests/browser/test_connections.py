"""What only a real server's sockets show."""

import socket
from urllib.parse import urlsplit

import httpx2

from wordlens.app.cli.server import MOST_HEAD_BYTES


def test_headers_that_do_not_end_are_refused(site):
    address = urlsplit(site.url)
    with socket.create_connection((address.hostname, address.port), timeout=20) as connection:
        start = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nCookie: "
        connection.sendall(start.ljust(MOST_HEAD_BYTES + 1, b"a"))
        assert connection.makefile("rb").read().startswith(b"HTTP/1.1 400")


def test_headers_within_the_limit_are_taken_however_they_arrive(site):
    address = urlsplit(site.url)
    with socket.create_connection((address.hostname, address.port), timeout=20) as connection:
        start = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nCookie: "
        connection.sendall(start.ljust(MOST_HEAD_BYTES - 4, b"a"))
        httpx2.get(f"{site.url}/healthz")  # by now the server has read the unfinished head
        connection.sendall(b"\r\n\r\n")
        assert connection.makefile("rb").readline().startswith(b"HTTP/1.1 200")


def test_a_long_body_is_no_long_head(site):
    reply = httpx2.post(f"{site.url}/api/lab/anatomy", json={"config": " " * 10 * MOST_HEAD_BYTES})
    assert reply.status_code == 422 and "config" in reply.json()["detail"]
