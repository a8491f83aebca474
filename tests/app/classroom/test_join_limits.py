"""One machine cannot fill the room, and a class that shares an address still gets in."""

import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from wordlens.app.api import Settings, create_app
from wordlens.app.classroom import join_limits
from wordlens.app.classroom import room as rooms
from wordlens.app.classroom.join_limits import SEATS_PER_ADDRESS

from ...fixtures.small_lesson import is_anywhere_in
from .visitors import KEY, Browser

LAPTOP, GATEWAY, SCHOOL = "192.168.1.66", "172.17.0.1", "203.0.113.7"
PHONES = [f"192.168.1.{number}" for number in range(10, 20)]
PUBLIC = {"public_url": "http://wordlens.example"}
AT_ONCE = 6


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """It stands still, as if every join came in the same instant, until a test moves it."""
    clock = SimpleNamespace(now=time.time(), waits=[])

    async def sleep(seconds):
        clock.waits.append(round(seconds))

    monkeypatch.setattr(join_limits, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(rooms, "time", SimpleNamespace(time=lambda: clock.now))
    monkeypatch.setattr(join_limits, "asyncio", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(join_limits, "JOINS_AT_ONCE", AT_ONCE)
    return clock


class Network:
    """A server as uvicorn runs it, which browsers reach from addresses of the test's choosing."""

    def __init__(self, home):
        self.home, self.running = home, ExitStack()

    def start(self, **settings):
        self.running.close()
        app = create_app(Settings(home=self.home, key=KEY, classroom=True, **settings))
        behind_uvicorn = ProxyHeadersMiddleware(app)

        async def connect(scope, receive, send):
            sender = dict(scope.get("headers", ())).get(b"sender", b"127.0.0.1").decode()
            await behind_uvicorn(scope | {"client": (sender, 50000)}, receive, send)

        self.client = self.running.enter_context(TestClient(connect, base_url="http://localhost"))
        self.teacher = Browser(self.client, Authorization=f"Bearer {KEY}")

    def join(self, senders, **headers):
        """The browsers that got a seat."""
        browsers = [Browser(self.client, Sender=sender, **headers) for sender in senders]
        statuses = [browser.join().status_code for browser in browsers]
        assert set(statuses) <= {204, 429}
        return [browser for browser in browsers if "Cookie" in browser.headers]

    def told(self):
        state = self.teacher.get("/api/room").json()
        return state["crowd"], state["held_back"]


@pytest.fixture
def network(tmp_path):
    network = Network(tmp_path / "home")
    with network.running:
        yield network


def test_one_machine_holds_a_few_seats_and_keeps_no_phone_out(network, clock):
    network.start()
    poll = network.teacher.post("ask", question="Nouns?", options=["Yes", "No"]).json()["poll"]
    for _ in range(3):  # it gets its idle seats again, but their votes go with them
        for browser in network.join([LAPTOP, f"::ffff:{LAPTOP}"] * 5):
            votes = browser.post("vote", poll=poll, option=0).json()["votes"]
        assert votes == [SEATS_PER_ADDRESS, 0]
        clock.now += rooms.PRESENT_SECONDS + 1
    assert len(network.join(PHONES * 2)) == 20 and clock.waits == []


@pytest.mark.parametrize(
    ("settings", "senders", "headers"),
    [
        ({}, ["127.0.0.1", "::1"], {}),
        ({}, [f"2001:db8::{number}" for number in range(12)], {}),
        (PUBLIC, [GATEWAY], {}),
        (PUBLIC, ["127.0.0.1"], {"X-Forwarded-For": SCHOOL}),
    ],
    ids=["a tunnel", "IPv6", "Docker", "a school's NAT"],
)
def test_a_class_with_one_address_joins_in_turn(network, clock, settings, senders, headers):
    network.start(**settings)
    senders = (senders * 12)[:12]
    assert len(network.join(senders, **headers)) == AT_ONCE + 4 and clock.waits == [1, 2, 3, 4]
    clock.now += 2
    assert len(network.join(senders, **headers)) == 2
    assert network.told() == (12, True)
    assert "<b data-crowd>12</b>" in network.teacher.get("/room").text
    assert Browser(network.client).get("/api/room").json()["crowd"] is None


def test_once_phones_show_addresses_of_their_own_only_the_internet_is_taken_as_shared(
    network, clock
):
    network.start(**PUBLIC)
    assert len(network.join(PHONES)) == 10
    network.teacher.submit("/room/empty")
    assert len(network.join([LAPTOP] * 8)) == SEATS_PER_ADDRESS
    assert len(network.join([SCHOOL] * 8)) == 8


def test_made_up_forwarding_headers_gain_nothing(network):
    def seats_for(sender):
        forged = [{"X-Forwarded-For": f"10.0.0.{number}"} for number in range(15)]
        return sum(len(network.join([sender], **headers)) for headers in forged)

    network.start()
    assert seats_for(LAPTOP) == SEATS_PER_ADDRESS
    network.teacher.submit("/room/empty")
    assert seats_for("127.0.0.1") == AT_ONCE + 4  # through a proxy that passes the header on


def test_the_address_that_the_teacher_leads_from_is_shared(network):
    network.start()
    Browser(network.client, Sender=GATEWAY, **network.teacher.headers).post("lead", tab="laptop")
    assert len(network.join([GATEWAY] * 8)) == 8


def test_the_teacher_lets_in_a_class_behind_a_router_or_removes_a_crowd(network):
    network.start()
    (phone,) = network.join(PHONES[:1])
    assert len(network.join([LAPTOP] * 8)) == SEATS_PER_ADDRESS and network.told() == (0, True)
    waiting = Browser(network.client, Sender=LAPTOP).submit("/join")
    assert (waiting.status_code, waiting.headers["HX-Trigger"]) == (429, "join-later")

    network.teacher.submit("/room/crowd", is_class=True)
    assert len(network.join([LAPTOP] * 4)) == 4 and network.told() == (8, False)
    network.teacher.submit("/room/crowd", is_class=False)
    assert network.told() == (0, False) and phone.get("/api/room").json()["joined"]
    assert len(network.join([LAPTOP] * 8)) == SEATS_PER_ADDRESS


def test_the_teacher_lets_a_full_hall_in_at_once_for_a_while(network, clock):
    def seats_for(browsers):
        return len(network.join(["127.0.0.1"] * browsers, **{"X-Forwarded-For": SCHOOL}))

    network.start(**PUBLIC)
    assert seats_for(12) == AT_ONCE + 4 and network.told() == (10, True)
    network.teacher.submit("/room/crowd", is_class=True)
    assert seats_for(20) == 20 and network.told() == (30, False)
    clock.now += join_limits.LET_IN_SECONDS
    assert seats_for(12) == AT_ONCE + 4


def test_no_address_is_saved_and_seats_count_again_when_they_come_back(network):
    network.start()
    seated = network.join([LAPTOP] * 8)
    assert not is_anywhere_in(network.home, LAPTOP)
    network.start()
    for browser in seated:
        assert Browser(network.client, **browser.headers).get("/api/room").json()["joined"]
    assert network.join([LAPTOP]) == []


def test_the_teacher_key_joins_without_limit(network, clock):
    network.start()
    assert len(network.join([LAPTOP] * 12, **network.teacher.headers)) == 12 and clock.waits == []
