"""Scripts and styles: compressed once, and fetched once."""

import gzip
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from fastapi import APIRouter, Request, Response

from ...model.errors import NotFoundError

STATIC = Path(__file__).resolve().parents[2] / "static"

router = APIRouter(include_in_schema=False)


def _in_package(package: str, path: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.submodule_search_locations, f"{package} is not installed"
    return Path(spec.submodule_search_locations[0]) / path


FILES = {
    "htmx.min.js": _in_package("js_lib_htmx", "static/htmx/htmx.min.js"),
    "plotly.min.js": _in_package("plotly", "package_data/plotly.min.js"),
    "NOTICES.txt": STATIC.parent / "model/shipping/NOTICES.txt",
    **{file.name: file for file in sorted(STATIC.glob("*.*"))},
}
STYLES = "styles.css"
"""All the style sheets as one file, which spares each phone in a hall two dozen requests."""
_SHEETS = [name for name in FILES if name.endswith(".css")]
SERVED = [STYLES, *(name for name in FILES if name not in _SHEETS)]
# Not `mimetypes`: on Windows it asks the registry, and browsers refuse what that calls plain text.
_MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
_FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable"}

# Part of every asset's address, so that browsers may keep each one for good.
VERSION = hashlib.sha256(
    repr([(file.stat().st_size, file.stat().st_mtime) for file in FILES.values()]).encode()
).hexdigest()[:10]


@dataclass(frozen=True)
class Compressed:
    """A body that is sent many times, and so is worth compressing only once."""

    body: bytes
    media_type: str | None

    @classmethod
    def of(cls, content: bytes, media_type: str | None) -> "Compressed":
        return cls(gzip.compress(content, compresslevel=6, mtime=0), media_type)

    def response(self, request: Request, headers: Mapping[str, str]) -> Response:
        # The last eight bytes of a gzip stream are the content's checksum and length.
        tag = f'W/"{self.body[-8:].hex()}"'
        varies = ", ".join(filter(None, (headers.get("Vary"), "Accept-Encoding")))
        headers = {**headers, "ETag": tag, "Vary": varies}
        if request.headers.get("if-none-match") == tag:
            return Response(status_code=304, headers=headers)
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return Response(gzip.decompress(self.body), 200, headers, self.media_type)
        return Response(self.body, 200, headers | {"Content-Encoding": "gzip"}, self.media_type)


def content_of(name: str) -> bytes:
    return b"\n".join(FILES[part].read_bytes() for part in (_SHEETS if name == STYLES else [name]))


@cache
def compressed(name: str) -> Compressed:
    return Compressed.of(content_of(name), _MEDIA_TYPES.get(Path(name).suffix))


@router.get("/static/{version}/{name}")
def asset(request: Request, version: str, name: str) -> Response:
    if name not in SERVED:
        raise NotFoundError(f"There is no file “{name[:80]}”.")
    return compressed(name).response(request, _FOR_GOOD)
