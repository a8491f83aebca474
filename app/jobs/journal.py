"""A note on disk for each job that has not ended, so that the next server can say what was lost.

A server holds a lock for each of its own notes, which tells them from those of a server that has
stopped. If a note cannot be written, the job runs anyway.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from ...model.errors import StorageError
from ...model.storage.atomic_files import RecordKind
from ...model.storage.safe_names import listed


@dataclass(frozen=True)
class Note:
    id: str
    kind: str
    title: str
    queued_at: int


_NOTE = RecordKind(Note, format=1)


class Journal:
    def __init__(self, home: Path) -> None:
        self._folder = home / ".jobs"
        self._locks: dict[str, FileLock] = {}

    def add(self, note: Note) -> None:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._hold(note.id)
            self._file(note.id).write_bytes(_NOTE.json(note))

    def remove(self, job_id: str) -> None:
        with suppress(OSError):
            self._file(job_id).unlink()
        self.leave(job_id)

    def leave(self, job_id: str) -> None:
        """Unlock the note, so that the next server finds it."""
        if lock := self._locks.pop(job_id, None):
            lock.release()
            with suppress(OSError):
                Path(lock.lock_file).unlink(missing_ok=True)
                self._folder.rmdir()  # this fails, harmlessly, while any note is left

    def take_left(self) -> list[Note]:
        """Remove and return the notes that earlier servers left, in the order of their queue."""
        notes = []
        for file in listed(self._folder, "*.json"):
            with suppress(OSError):  # a lock that another server holds raises Timeout, an OSError
                self._hold(file.stem)
                with suppress(StorageError):
                    notes.append(_NOTE.read(file))
                self.remove(file.stem)
        return sorted(notes, key=lambda note: note.queued_at)

    def _hold(self, job_id: str) -> None:
        lock = FileLock(self._file(job_id).with_suffix(".lock"), timeout=0, thread_local=False)
        lock.acquire()
        self._locks[job_id] = lock

    def _file(self, job_id: str) -> Path:
        return self._folder / f"{job_id}.json"
