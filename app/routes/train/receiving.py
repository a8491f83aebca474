"""A form with very large files, written to the disk as it arrives.

Starlette's own parser keeps files in the system's temporary folder, which may be in memory, and
deletes them when the request ends, before a job could read them.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from fastapi import Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, MultipartState, parse_options_header
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from ....model.errors import InputError, blaming
from ....model.storage.importing import upload_refusal
from ....model.storage.work_folders import discard_work_folder, new_work_folder
from ....model.vectors.file_opening import UserFile

MAX_PARTS = 10
MAX_FIELD_BYTES = 1000
_WRITE_BYTES = 2**20


@dataclass
class Received:
    folder: Path
    fields: dict[str, str] = field(default_factory=dict)
    files: dict[str, UserFile] = field(default_factory=dict)
    is_kept: bool = False
    """Whether a job has taken over the folder."""


@asynccontextmanager
async def received_form(request: Request, home: Path) -> AsyncIterator[Received]:
    """Its files are in a new folder, which is removed afterwards unless the form `is_kept`."""
    try:
        form = Received(await run_in_threadpool(new_work_folder, home))
    except OSError as error:
        raise upload_refusal(error) from error
    try:
        with blaming("file"):
            await _receive(request, form)
        yield form
    finally:
        if not form.is_kept:
            discard_work_folder(form.folder)


async def _receive(request: Request, form: Received) -> None:
    _, options = parse_options_header(request.headers.get("content-type"))
    if not options.get(b"boundary"):
        raise InputError("Send the file in a multipart form, as curl's -F does.")
    waiting = bytearray()
    try:
        with closing(_Parts(form.folder)) as parts:  # closing writes too, and so can fail too
            parser = parts.parser(options[b"boundary"])
            async for chunk in request.stream():
                waiting += chunk
                if len(waiting) >= _WRITE_BYTES or not chunk:  # the last chunk is empty
                    await run_in_threadpool(parser.write, bytes(waiting))
                    waiting.clear()
        if parser.state != MultipartState.END:
            raise FormParserError
        parts.fill(form)
    except (FormParserError, ClientDisconnect) as error:
        raise InputError("The upload did not arrive whole. Try again.") from error
    except OSError as error:
        raise upload_refusal(error) from error


class _Parts:
    """Each part goes to a file of its own, under a number and never the name that it gives."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._parts: list[tuple[dict[bytes, bytes], Path]] = []
        self._header = bytearray()
        self._file: BinaryIO | None = None

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_part_begin": self._begin,
                "on_header_value": lambda data, start, end: self._header.extend(data[start:end]),
                "on_header_end": self._end_header,
                "on_part_data": self._write,
                "on_part_end": self.close,
            },
        )

    def fill(self, form: Received) -> None:
        for options, path in self._parts:
            name = options.get(b"name", b"").decode(errors="replace")
            if options.get(b"filename"):
                form.files[name] = UserFile(path, options[b"filename"].decode(errors="replace"))
            elif path.stat().st_size > MAX_FIELD_BYTES:
                raise InputError(f"“{name[:40]}” is too long for a field. Send a file as a file.")
            else:
                form.fields[name] = path.read_text("utf-8", "replace").strip()

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _begin(self) -> None:
        if len(self._parts) == MAX_PARTS:
            raise InputError(f"This form may have {MAX_PARTS} parts at most.")
        path = self._folder / str(len(self._parts))
        self._parts.append(({}, path))
        self._file = path.open("wb")

    def _end_header(self) -> None:
        kind, options = parse_options_header(bytes(self._header))
        if kind == b"form-data":
            self._parts[-1][0].update(options)
        self._header.clear()

    def _write(self, data: bytes, start: int, end: int) -> None:
        assert self._file
        self._file.write(data[start:end])
