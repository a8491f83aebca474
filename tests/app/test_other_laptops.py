"""What Windows and macOS do otherwise, as far as it can be acted out on any machine."""

import errno
import mimetypes
import socket
import sys
from types import SimpleNamespace

import psutil
import pytest
from anyio.from_thread import start_blocking_portal
from bs4 import BeautifulSoup

from wordlens.app.classroom import network
from wordlens.app.cli.listening import accept_next, listen
from wordlens.app.rendering import assets
from wordlens.app.settings import Settings
from wordlens.model.errors import UnavailableError

from ..fixtures.processes import wordlens

ADAPTERS = {
    "Ethernet 2": "192.168.56.1",  # VirtualBox's, by a name that does not say so
    "vEthernet (WSL)": "172.20.0.1",
    "utun3": "10.8.0.2",
    "Loopback": "127.0.0.1",
    "Wi-Fi": "10.0.3.7",
}


@pytest.fixture
def adapters(monkeypatch):
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in ADAPTERS.items()
    }
    states = dict.fromkeys(ADAPTERS, SimpleNamespace(isup=True))
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    return lambda name: monkeypatch.setattr(
        network, "default_route_host", lambda: ADAPTERS.get(name)
    )


@pytest.mark.parametrize(
    ("routed", "order"),
    [
        ("Wi-Fi", ["Wi-Fi", "Ethernet 2", "vEthernet (WSL)", "utun3"]),
        ("utun3", ["Ethernet 2", "Wi-Fi", "vEthernet (WSL)", "utun3"]),
        (None, ["Ethernet 2", "Wi-Fi", "vEthernet (WSL)", "utun3"]),
    ],
)
def test_the_default_route_comes_first_unless_it_is_a_tunnel(adapters, routed, order):
    adapters(routed)
    assert [address.adapter for address in network.lan_addresses()] == order


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "::0"])
def test_the_teacher_picks_the_address_that_the_code_shows(adapters, serve, host):
    adapters("Wi-Fi")
    client = serve(classroom=True, host=host, key="k")
    assert "vEthernet" not in client.get("/room").text
    page = BeautifulSoup(client.get("/room?key=k").text, "html.parser")
    assert page.select_one(".address").text == "10.0.3.7:8000/join"
    link = page.find("a", string="Ethernet 2 · 192.168.56.1")
    page = BeautifulSoup(client.get(link["href"]).text, "html.parser")
    assert page.select_one(".joining img")["alt"].endswith("http://192.168.56.1:8000/join")
    assert page.select_one(".joining [aria-current=true]").text == link.text
    assert Settings(host=host).local_url == "http://localhost:8000"


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0", "::"])
def test_a_port_is_taken_even_where_the_system_would_share_it(monkeypatch, host):
    with socket.create_server(("127.0.0.1", 0)) as other, socket.socket() as shared:
        monkeypatch.setattr(socket, "create_server", lambda *_, **__: shared)
        with pytest.raises(UnavailableError, match="is taken"):
            listen(host, other.getsockname()[1])


def test_a_reserved_port_is_said_plainly(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EACCES, "An attempt was made to access a socket")

    monkeypatch.setattr(socket, "create_server", refuse)
    with pytest.raises(UnavailableError, match="reserved by the system"):
        listen("127.0.0.1", 0)


def test_every_address_includes_those_of_ipv4(monkeypatch):
    with socket.socket() as listener:
        asked = {}
        monkeypatch.setattr(socket, "has_dualstack_ipv6", lambda: True)
        monkeypatch.setattr(socket, "create_server", lambda _, **how: asked.update(how) or listener)
        for host, is_dual in {"::": True, "::1": False, "0.0.0.0": False}.items():
            listen(host, 0)
            assert asked["dualstack_ipv6"] is is_dual


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit.")
def test_a_server_that_starts_with_256_files_takes_300_connections(tmp_path):
    low = "from resource import *; setrlimit(RLIMIT_NOFILE, (256, getrlimit(RLIMIT_NOFILE)[1]))"
    with wordlens("serve", "--port=0", "--no-browser", "--home", tmp_path, before=low) as server:
        port = int(server.stdout.readline().strip("/\n").rpartition(":")[2])
        phones = [socket.create_connection(("127.0.0.1", port), timeout=20) for _ in range(300)]
        for phone in phones:
            phone.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert {phone.recv(12) for phone in phones} == {b"HTTP/1.1 200"}
        for phone in phones:
            phone.close()


def windows_error(code):
    error = OSError(errno.EINVAL, "As Windows says it")
    error.winerror = code
    return error


def accepted(listener, *outcomes):
    left = iter(outcomes)

    async def accept(_):
        if isinstance(outcome := next(left), OSError):
            raise outcome
        return outcome

    async def wait():
        return await accept_next(accept, listener)

    with start_blocking_portal() as portal:  # Playwright may have a loop running in this thread
        return portal.call(wait)


def test_a_phone_that_hangs_up_does_not_close_the_port():
    with socket.socket() as listener:
        assert accepted(listener, windows_error(64), ConnectionResetError(), "next") == "next"
        with pytest.raises(OSError, match="As Windows says it"):
            accepted(listener, windows_error(10022), "next")
    with pytest.raises(OSError, match="As Windows says it"):
        accepted(listener, windows_error(995), "after the close")


def test_no_media_type_comes_from_the_system(monkeypatch):
    mimetypes.init()
    for file in assets.FILES.values():
        monkeypatch.setitem(mimetypes.types_map, file.suffix, "text/wrong")
    one_of_each = {file.suffix: name for name, file in assets.FILES.items()}
    served = {assets.compressed.__wrapped__(name).media_type for name in one_of_each.values()}
    assert served == {"text/javascript", "text/css", "image/svg+xml", "text/plain"}
