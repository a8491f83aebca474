"""Keeps the room in the home folder, so that a restart is only a pause.

If the file cannot be read or written, the class goes on and the teacher is told.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from ...model.errors import StorageError, WordlensError
from ...model.storage.atomic_files import RecordKind, changing, move, remove, write_through
from ...model.storage.library import Library
from .migrations import migrated_place
from .room import Room, SavedRoom

KEPT_SECONDS = 3 * 3600
"""After the room's last change."""
CHECK_SECONDS = 1
PATIENCE_SECONDS = 0.5
"""How long a reply waits for a slow disk."""

_SAVED_ROOM = RecordKind(SavedRoom, format=1)
_NOT_SAVED = "The room works, but a restart would lose it"


class RoomSaver:
    def __init__(self, room: Room, home: Path) -> None:
        self._room, self._library = room, Library(home).censored
        self._file = home / ".room" / "room.json"
        # Held for as long as the server runs. The system lets go of it if the server is killed.
        self._ownership = FileLock(
            self._file.with_name("server.lock"), timeout=0, thread_local=False
        )
        self._has_other_owner = False
        self._saved_revision = room.revision
        self._turn = asyncio.Lock()
        self._next_save: asyncio.Task[None] | None = None
        self._unread: str | None = None
        self.unsaved: str | None = None
        """Why the room is not being saved, if it is not."""

    @property
    def troubles(self) -> list[str]:
        """What to tell the teacher. A failure to resume matters only until teaching starts."""
        unread = None if self._room.presentation.place else self._unread
        return [trouble for trouble in (unread, self.unsaved) if trouble]

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await asyncio.to_thread(self._resume)
        self._saved_revision = self._room.revision
        checking = asyncio.create_task(self._check_now_and_then())
        try:
            yield
        finally:
            checking.cancel()
            await self._save()
            self._ownership.release()

    async def catch_up(self) -> None:
        """Returns once all changes so far are saved. Those who wait together share one write."""
        if self._saved_revision != self._room.revision and not self._has_other_owner:
            self._next_save = self._next_save or asyncio.create_task(self._save())
            await asyncio.wait([self._next_save], timeout=PATIENCE_SECONDS)

    async def _save(self) -> None:
        async with self._turn:
            self._next_save = None  # a later change needs a later write
            revision, saved = self._room.revision, self._room.saved()
            if revision != self._saved_revision and await asyncio.to_thread(self._write, saved):
                self._saved_revision = revision

    async def _check_now_and_then(self) -> None:
        """Saves changes made by GET requests, retries a failed write, and removes an old file."""
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            await self.catch_up()
            async with self._turn:
                await asyncio.to_thread(self._remove_if_expired)

    def _resume(self) -> None:
        if not self._take_ownership():
            return
        self._remove_if_expired()
        try:
            if self._file.exists() and not self._has_expired():
                saved = _SAVED_ROOM.read(self._file)
                place = saved.place and migrated_place(saved.place, self._library)
                self._room.resume(replace(saved, place=place))
        except (WordlensError, OSError) as error:
            cause = error if isinstance(error, StorageError) else f"{self._file.name} is damaged."
            self._unread = f"The last room could not be brought back, so this is a new one: {cause}"

    def _take_ownership(self) -> bool:
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._ownership.is_locked:
                self._ownership.acquire()
        except Timeout:
            # Never try again: that server may only be restarting, and will want its room back.
            self._has_other_owner = True
            self.unsaved = (
                f"{_NOT_SAVED}: another Wordlens keeps its room in this home folder. "
                "Give each its own with --home."
            )
        except (OSError, NotImplementedError) as error:
            self._note_failure(error)
        else:
            return True
        return False

    def _write(self, saved: SavedRoom) -> bool:
        if self._has_other_owner or not self._take_ownership():
            return False
        try:
            with changing(self._file.parent) as scratch:
                if saved == SavedRoom():
                    remove(self._file)
                else:
                    write_through(scratch, _SAVED_ROOM.json(saved))
                    move(scratch, self._file)
        except StorageError as error:
            self._note_failure(error.__cause__ or error)
            return False
        self.unsaved = None
        return True

    def _note_failure(self, error: BaseException) -> None:
        cause = getattr(error, "strerror", None) or str(error)
        self.unsaved = f"{_NOT_SAVED}: it cannot be saved in the home folder ({cause})."

    def _has_expired(self) -> bool:
        return time.time() - self._file.stat().st_mtime > KEPT_SECONDS

    def _remove_if_expired(self) -> None:
        with suppress(OSError):
            if self._ownership.is_locked and self._has_expired():
                remove(self._file)
