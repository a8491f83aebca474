"""Sends a file, and makes it once for all who are downloading it at the same time."""

import asyncio
import re
import shutil
import tempfile
import threading
import weakref
import zlib
from collections.abc import Callable, Hashable
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from ...model.vectors.export import Pieces

PIECE_BYTES = 256_000
ROOM_TO_SHARE = 1_000_000_000
"""Free bytes in the temporary folder."""
ZIP, ANY = "application/zip", "application/octet-stream"

File = tuple[str, Pieces, str]
"""Its name, its content and its media type."""


def attachment(name: str, pieces: Pieces, media_type: str = ANY) -> Response:
    plain = re.sub(r"[^\w. -]", "_", name, flags=re.ASCII)  # curl reads only this form
    named = f"""attachment; filename="{plain}"; filename*=UTF-8''{quote(name)}"""
    return StreamingResponse(pieces, 200, {"Content-Disposition": named}, media_type)


class Spool:
    """Whichever reader is ahead makes the next piece. The others find it in a temporary file."""

    def __init__(self, pieces: Pieces) -> None:
        self._pieces, self._size = pieces, 0
        self.failure: Exception | None = None
        self._turn = threading.Lock()
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it closes when the last reader leaves)
        weakref.finalize(self, self._file.close)

    def read(self) -> Pieces:
        sent = 0
        while piece := self._piece_at(sent):
            sent += len(piece)
            yield piece

    def _piece_at(self, place: int) -> bytes:
        with self._turn:
            if self.failure:  # or its other readers would take what there is for the whole
                raise self.failure
            try:
                self._file.seek(place)
                if place < self._size:
                    return self._file.read(PIECE_BYTES)
                piece = next(filter(None, self._pieces), b"")
                self._size += self._file.write(piece)
                return piece
            except Exception as error:
                self.failure = error
                raise


class _Download:
    def __init__(self, file: File, may_gzip: bool) -> None:
        self._name, pieces, self._media_type = file
        self._is_gzipped = may_gzip and self._media_type != ZIP
        self.spool = Spool(_gzipped(pieces) if self._is_gzipped else pieces)

    def response(self) -> Response:
        response = attachment(self._name, self._read(), self._media_type)
        if self._is_gzipped:
            response.headers.update({"Content-Encoding": "gzip", "Vary": "Accept-Encoding"})
        return response

    def _read(self) -> Pieces:
        yield from self.spool.read()  # a reader holds this download, which is how it is found


class SharedDownloads:
    """Use it from the event loop only."""

    def __init__(self) -> None:
        self._under_way = weakref.WeakValueDictionary[Hashable, _Download]()
        # Some files are built whole, in many times their own size of memory.
        self._beginning = asyncio.Lock()

    async def send(self, request: Request, key: Hashable, make: Callable[[], File]) -> Response:
        may_gzip = "gzip" in request.headers.get("accept-encoding", "")
        async with self._beginning:
            download = self._under_way.get((key, may_gzip))
            if download is None or download.spool.failure:
                download = _Download(await run_in_threadpool(make), may_gzip)
                self._under_way[key, may_gzip] = download
        return download.response()


async def send_alone(make: Callable[[], File]) -> Response:
    return attachment(*await run_in_threadpool(make))


async def send_shared(request: Request, key: Hashable, make: Callable[[], File]) -> Response:
    if shutil.disk_usage(tempfile.gettempdir()).free < ROOM_TO_SHARE:
        return await send_alone(make)
    downloads: SharedDownloads = request.app.state.shared_downloads
    return await downloads.send(request, key, make)


def _gzipped(pieces: Pieces) -> Pieces:
    packer = zlib.compressobj(3, wbits=zlib.MAX_WBITS | 16)
    yield from map(packer.compress, pieces)
    yield packer.flush()
