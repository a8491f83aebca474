"""The addresses at which phones can reach this machine."""

import ipaddress
import re
import socket
from typing import NamedTuple

import psutil

from ..settings import Settings, is_everywhere

_TUNNEL = re.compile(r"^(u?tun|tap|wg|ppp|ipsec|zt)\d|tailscale|zerotier|wireguard|vpn", re.I)
_VIRTUAL = re.compile(r"^(docker|br-|bridge|veth|virbr|vboxnet)|vmnet|virtualbox", re.I)
_NOWHERE = ("198.51.100.1", 9)  # reserved for examples, so only the default route leads to it


class LanAddress(NamedTuple):
    adapter: str
    host: str


def lan_addresses() -> list[LanAddress]:
    """Likeliest first. Read from the interfaces, since a classroom may have no route outside."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        LanAddress(name, entry.address)
        for name, addresses in psutil.net_if_addrs().items()
        for entry in addresses
        if name in up and entry.family == socket.AF_INET and not entry.address.startswith("127.")
    ]
    routed = default_route_host()

    def unlikeliness(candidate: LanAddress) -> tuple[bool, ...]:
        adapter, host = candidate
        number = ipaddress.ip_address(host)
        # A VPN takes the default route, but no phone in the room is on it.
        is_tunnel, is_virtual = bool(_TUNNEL.search(adapter)), bool(_VIRTUAL.search(adapter))
        return is_tunnel, host != routed, is_virtual, number.is_link_local, not number.is_private

    return sorted(found, key=unlikeliness)


def default_route_host() -> str | None:
    """Connecting a UDP socket looks a route up, and sends nothing."""
    try:
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect(_NOWHERE)
            return str(probe.getsockname()[0])
    except OSError:
        return None


def join_urls(settings: Settings) -> dict[str, LanAddress | None]:
    """The URLs at which phones can join, each with its network adapter if it has a known one."""
    if settings.public_url:
        return {f"{settings.public_url.rstrip('/')}/join": None}
    if not is_everywhere(settings.host):
        return {f"{settings.local_url}/join": None}
    return {f"http://{lan.host}:{settings.port}/join": lan for lan in lan_addresses()}
