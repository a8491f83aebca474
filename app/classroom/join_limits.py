"""Limits joining by network address, since clearing a cookie would otherwise give another vote.

An address that belongs to one device may hold a few seats. One that a whole class may share, such
as a proxy's, may hold any number, but they are given out slowly.
"""

import asyncio
import time
from ipaddress import IPv6Address, ip_address, ip_network

from starlette.requests import Request

from ...model.errors import UnavailableError

SEATS_PER_ADDRESS = 4
"""One student may join from a QR scanner's own browser, then from Safari, then in a private tab."""
JOINS_AT_ONCE = 40
SECONDS_A_JOIN = 1
LONGEST_WAIT_SECONDS = 4
LET_IN_SECONDS = 120
"""Nobody waits for a turn for this long after the teacher has let the class in."""
ENOUGH_LOCAL_ADDRESSES = 4
"""Once browsers have joined from this many local addresses, phones evidently have their own."""

THIS_MACHINE = "127.0.0.1"
_LOCAL_NETWORKS = [
    ip_network(block)
    for block in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16", "127.0.0.0/8")
]


class TryLaterError(UnavailableError):
    """The browser may not join yet, and should ask again in a moment."""


def address_of(request: Request) -> str:
    """Where a request came from. uvicorn has applied `X-Forwarded-For` if it trusts the sender."""
    try:
        address = ip_address(request.client.host if request.client else "")
    except ValueError:
        return THIS_MACHINE  # such as a Unix socket
    if not isinstance(address, IPv6Address):
        return str(address)
    if address.ipv4_mapped:
        return str(address.ipv4_mapped)
    # A device can take any number of addresses within its IPv6 network, so only that counts.
    return THIS_MACHINE if address.is_loopback else str(ip_network((int(address), 64), False))


class JoinLimits:
    """Use it from the event loop only. The addresses that it knows are never saved."""

    def __init__(self, has_public_url: bool) -> None:
        self._has_public_url = has_public_url
        self.teachers_address = THIS_MACHINE
        """Where a proxy or Docker gives everyone one address, the teacher has it too."""
        self._local_addresses: set[str] = set()
        self.reset()

    def reset(self) -> None:
        """For the next class. The addresses seen are kept, since it is on the same network."""
        self.let_in(False)
        self._booked_until = 0.0

    def let_in(self, is_class: bool) -> None:
        """The teacher has said whether the browsers that are waiting are the class."""
        self._shares_addresses = is_class
        self._open_until = time.monotonic() + LET_IN_SECONDS if is_class else 0.0

    def note_joined(self, address: str) -> None:
        if len(self._local_addresses) < ENOUGH_LOCAL_ADDRESSES and _is_local(address):
            self._local_addresses.add(address)

    def may_be_shared(self, address: str) -> bool:
        if self._shares_addresses or address in (THIS_MACHINE, self.teachers_address):
            return True
        if self._has_public_url and not _is_local(address):
            return True  # a school reaches the internet through a few addresses
        # A public URL means a proxy or Docker, and some of those hide the phones' own addresses.
        might_hide_phones = self._has_public_url or _is_ipv6(address)
        return might_hide_phones and len(self._local_addresses) < ENOUGH_LOCAL_ADDRESSES

    async def wait_for_turn(self) -> None:
        """Turns go in order of arrival, so a script that loops cannot take them all."""
        now = time.monotonic()
        if now < self._open_until:
            return
        booked_until = max(self._booked_until, now) + SECONDS_A_JOIN
        wait = booked_until - now - JOINS_AT_ONCE * SECONDS_A_JOIN
        if wait > LONGEST_WAIT_SECONDS:
            raise TryLaterError("Many browsers are joining at once, so there is a short wait.")
        self._booked_until = booked_until
        if wait > 0:
            await asyncio.sleep(wait)


def _is_ipv6(address: str) -> bool:
    return ":" in address


def _is_local(address: str) -> bool:
    """Whether it is an IPv4 address of another device on a private network."""
    if _is_ipv6(address) or address == THIS_MACHINE:
        return False
    return any(ip_address(address) in network for network in _LOCAL_NETWORKS)
