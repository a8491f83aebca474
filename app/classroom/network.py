"""The addresses at which phones can reach this machine."""

import ipaddress
import re
import socket
from dataclasses import dataclass

import psutil

from ..settings import Settings, is_everywhere

_TUNNEL = re.compile(r"^(u?tun|tap|wg|ppp|ipsec|zt)\d|tailscale|zerotier|wireguard|vpn", re.I)
_VIRTUAL = re.compile(r"^(docker|br-|bridge|veth|virbr|vboxnet)|vmnet|virtualbox", re.I)
_NOWHERE = ("198.51.100.1", 9)  # reserved for examples, so only the default route leads to it


@dataclass(frozen=True)
class Address:
    adapter: str
    host: str


def lan_addresses() -> list[Address]:
    """Likeliest first. Read from the interfaces, since a classroom may have no route outside."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        Address(name, it.address)
        for name, addresses in psutil.net_if_addrs().items()
        for it in addresses
        if name in up and it.family == socket.AF_INET and not it.address.startswith("127.")
    ]
    routed = default_route_host()

    def unlikeliness(it: Address) -> tuple[bool, ...]:
        number = ipaddress.ip_address(it.host)
        # A VPN takes the default route, but no phone in the room is on it.
        is_tunnel, is_virtual = bool(_TUNNEL.search(it.adapter)), bool(_VIRTUAL.search(it.adapter))
        return is_tunnel, it.host != routed, is_virtual, number.is_link_local, not number.is_private

    return sorted(found, key=unlikeliness)


def default_route_host() -> str | None:
    """Connecting a UDP socket looks a route up, and sends nothing."""
    try:
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect(_NOWHERE)
            return str(probe.getsockname()[0])
    except OSError:
        return None


def join_urls(settings: Settings) -> dict[str, Address | None]:
    """Each with its place on this machine, where there is a choice."""
    if settings.public_url:
        return {f"{settings.public_url.rstrip('/')}/join": None}
    if not is_everywhere(settings.host):
        return {f"{settings.local_url}/join": None}
    return {f"http://{it.host}:{settings.port}/join": it for it in lan_addresses()}
