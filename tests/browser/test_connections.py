"""What only a real server's sockets show."""

import socket
from urllib.parse import urlsplit

import httpx2

from wordlens.app.cli.protocol import MOST_HEAD_BYTES


def test_headers_that_do_not_end_are_refused(site):
    address = urlsplit(site.url)
    with socket.create_connection((address.hostname, address.port), timeout=20) as connection:
        start = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nCookie: "
        connection.sendall(start.ljust(MOST_HEAD_BYTES + 1, b"a"))
        assert b"headers are too long" in connection.makefile("rb").read()


def test_a_long_body_is_no_long_head(site):
    reply = httpx2.post(f"{site.url}/api/lab/anatomy", json={"config": " " * 10 * MOST_HEAD_BYTES})
    assert reply.status_code == 422 and "config" in reply.json()["detail"]
