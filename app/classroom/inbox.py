"""What students send in. It lives in memory only.

The teacher reads the inbox as it stood at one moment, so that no row moves under the pointer.
"""

import secrets
import time
from collections import deque
from dataclasses import dataclass

from ...model.errors import InputError, NotFoundError

MAX_SENT_CHARACTERS = 200
SENT_PER_SEAT = 3
REMEMBERED_ROWS = 2000


@dataclass(frozen=True)
class Sent:
    id: str
    text: str


@dataclass(eq=False)
class InboxRow:
    sent: Sent
    sender: str
    arrived: int
    left: int | None = None
    why_gone: str = ""


class Inbox:
    def __init__(self) -> None:
        self._waiting: list[InboxRow] = []
        self._gone: deque[InboxRow] = deque(maxlen=REMEMBERED_ROWS)
        """Removed rows that may still be on the teacher's screen, and must keep their places."""
        self.on_map: list[Sent] = []
        """What the teacher has picked for the map of sentences."""
        # A moment is a count of events. It starts from the clock, so an earlier inbox's are lower.
        self._moment = self.last_listed = time.time_ns() // 1000

    @property
    def waiting(self) -> list[Sent]:
        return [row.sent for row in list(self._waiting)]

    def list_now(self) -> int:
        """The present moment, for `rows_at` and `arrivals_since`."""
        self.last_listed = self._next_moment()
        return self.last_listed

    def rows_at(self, moment: int) -> list[InboxRow]:
        """What was waiting then, in order of arrival, even if it has left since."""
        rows = [*self._waiting, *(row for row in self._gone if (row.left or 0) > moment)]
        return sorted((row for row in rows if row.arrived < moment), key=lambda row: row.arrived)

    def arrivals_since(self, moment: int) -> int:
        return sum(row.arrived > moment for row in self._waiting)

    def add(self, seat_id: str, text: str) -> Sent:
        """A seat's newest few are kept. A second tap on Send adds nothing."""
        sent = Sent(secrets.token_hex(6), " ".join(text.split()))
        if not 0 < len(sent.text) <= MAX_SENT_CHARACTERS:
            raise InputError(
                f"Send a word or a sentence, of {MAX_SENT_CHARACTERS} characters at most."
            )
        own = [row.sent for row in self._waiting if row.sender == seat_id]
        if same := next((earlier for earlier in own if earlier.text == sent.text), None):
            return same
        if len(own) >= SENT_PER_SEAT:
            self.remove(own[0].id, "The student has since sent newer ones, which took its place.")
        self._waiting.append(InboxRow(sent, seat_id, self._next_moment()))
        return sent

    def find(self, id: str) -> Sent:
        if sent := next((sent for sent in self.waiting if sent.id == id), None):
            return sent
        raise NotFoundError("That is no longer in the inbox.")

    def remove(self, id: str, why: str) -> None:
        self._take_out([row for row in self._waiting if row.sent.id == id], why)

    def forget_sender(self, seat_id: str) -> None:
        rows = [row for row in self._waiting if row.sender == seat_id]
        self._take_out(rows, "The student has left the room.")

    def _take_out(self, rows: list[InboxRow], why: str) -> None:
        for row in rows:
            self._waiting.remove(row)
            if row.arrived < self.last_listed:  # or a flood would push the listed rows out
                row.left, row.why_gone = self._next_moment(), why
                self._gone.append(row)

    def _next_moment(self) -> int:
        self._moment += 1
        return self._moment
