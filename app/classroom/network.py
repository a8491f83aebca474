"""The addresses at which phones can reach this machine."""

import ipaddress
import socket

import psutil

from ..settings import Settings

_VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vboxnet",
    "vethernet",
    "utun",
    "tun",
    "tailscale",
)


def lan_addresses() -> list[str]:
    """Likeliest first. Read from the interfaces, since a classroom may have no route outside."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), ipaddress.ip_address(it.address))
        for name, addresses in psutil.net_if_addrs().items()
        for it in addresses
        if name in up and it.family == socket.AF_INET
    ]
    found.sort(key=lambda it: (it[0], it[1].is_link_local, not it[1].is_private))
    return [str(address) for _, address in found if not address.is_loopback]


def join_urls(settings: Settings) -> list[str]:
    if settings.public_url:
        return [f"{settings.public_url.rstrip('/')}/join"]
    if settings.host not in ("0.0.0.0", "::"):
        return [f"{settings.local_url}/join"]
    return [f"http://{address}:{settings.port}/join" for address in lan_addresses()]
