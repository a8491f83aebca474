"""How one server is set up."""

import ipaddress
import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from ..model.arguments import explains_wrong_types
from ..model.errors import InputError


@explains_wrong_types
@dataclass(frozen=True, kw_only=True)
class Settings:
    home: Path | None = None
    host: str = "127.0.0.1"
    port: int = 8000
    public_url: str | None = None
    allowed_hosts: tuple[str, ...] = ()
    classroom: bool = False
    models: tuple[str, ...] = ()
    device: str = "cpu"
    uncensored: bool = False
    key: str = field(default_factory=lambda: os.environ.get("WORDLENS_KEY", ""), repr=False)
    """The teacher key, without white space around it. A blank one is replaced by a random one."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", self.key.strip() or secrets.token_urlsafe(18))
        address = urlsplit(self.public_url or "http://localhost")
        if address.scheme not in ("http", "https") or not address.hostname or address.query:
            raise InputError(
                f"The public URL must look like https://school.example/wordlens, "
                f"not “{self.public_url}”."
            )

    @property
    def has_room(self) -> bool:
        return self.classroom or self.public_url is not None

    @property
    def needs_key(self) -> bool:
        """Whether others can reach the server."""
        return self.has_room or not is_loopback(self.host)

    @property
    def prefix(self) -> str:
        return urlsplit(self.public_url or "").path.rstrip("/")

    @property
    def local_url(self) -> str:
        host = "localhost" if is_everywhere(self.host) else self.host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}{self.prefix}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_everywhere(host: str) -> bool:
    """Whether it stands for every address of this machine."""
    try:
        return ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return False
