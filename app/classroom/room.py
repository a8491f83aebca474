"""The room: where the teacher is, who has joined, their votes and what they sent in.

It lives in memory only. A student is a random number in a cookie, and nothing more.
"""

import secrets
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit

from ...model.errors import ConflictError, InputError, NotFoundError, UnavailableError
from .inbox import Inbox
from .poll import Poll

MAX_SEATS = 400
REMEMBERED_POLLS = 100
REMEMBERED_WRITINGS = 100
PRESENT_SECONDS = 30
GONE_SECONDS = 600


@dataclass(eq=False)
class Seat:
    id: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    seen: float | None = None
    """When its browser last asked for anything. None if it never came back after joining."""


class Room:
    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self.is_open = True
        """Whether more browsers may join."""
        self.address: str | None = None
        self.version = ""
        """Changes whenever the followers should load the address afresh."""
        self._seats: dict[str, Seat] = {}
        self._polls: dict[str, Poll] = {}
        self.inbox = Inbox()
        self._writings: dict[str, int] = {}
        self._lock = threading.Lock()

    def join(self, seat: Seat | None) -> Seat:
        with self._lock:
            if seat is None:
                if not self.is_open:
                    raise ConflictError("The teacher has closed the room. Ask them to open it.")
                if len(self._seats) >= MAX_SEATS:
                    self._free_a_seat()
                seat = Seat()
                self._seats[seat.id] = seat
            return seat

    def seat(self, id: str) -> Seat | None:
        if seat := self._seats.get(id):
            seat.seen = time.monotonic()
        return seat

    @property
    def present(self) -> int:
        since = time.monotonic() - PRESENT_SECONDS
        return sum(it.seen is not None and it.seen > since for it in list(self._seats.values()))

    def show(self, address: str) -> None:
        """Send the followers to a page of this server."""
        if not address.startswith("/") or address[1:2] in ("/", "\\") or not address.isprintable():
            raise InputError("The address must be a path on this server, such as /probe.")
        parts = urlsplit(address)
        pairs = [it for it in parse_qsl(parts.query, keep_blank_values=True) if it[0] != "key"]
        prefix = "" if f"{parts.path}/".startswith(f"{self._prefix}/") else self._prefix
        address = prefix + parts.path + (f"?{urlencode(pairs)}" if pairs else "")
        if address != self.address:
            self.address = address
            self._changed()

    def ask(self, id: str, question: str, options: Sequence[str], correct: str = "") -> Poll:
        """The poll with this id, opened if it is new or has been edited."""
        with self._lock:
            known = self._polls.get(id)
            if known and known.asks(question, options, correct):
                return known
            self._polls[id] = Poll(id, question, list(options), correct)
            if known:
                self._changed()
            if len(self._polls) > REMEMBERED_POLLS:
                del self._polls[next(iter(self._polls))]
            return self._polls[id]

    def opened(self, id: str) -> Poll | None:
        return self._polls.get(id)

    def poll(self, id: str) -> Poll:
        if poll := self.opened(id):
            return poll
        raise NotFoundError("That question is not open.")

    def vote(self, seat: Seat, id: str, option: int, edition: str = "") -> Poll:
        with self._lock:
            poll = self.poll(id)
            poll.cast(seat.id, option, edition)
            return poll

    def reveal(self, id: str, revealed: bool = True) -> Poll:
        """With False, the question is asked again from no votes."""
        with self._lock:
            poll = self.poll(id)
            poll.revealed = revealed
            if not revealed:
                poll.votes.clear()
        self._changed()
        return poll

    def show_writing(self, key: str, tokens: int) -> None:
        """Let the room see this many tokens of one text by a lab model. 0 hides it again."""
        with self._lock:
            self._writings[key] = tokens
            if len(self._writings) > REMEMBERED_WRITINGS:
                del self._writings[next(iter(self._writings))]
        self._changed()

    def tokens_shown(self, key: str) -> int:
        return self._writings.get(key, 0)

    def empty(self) -> None:
        """For the next class."""
        with self._lock:
            self._seats, self._polls, self.inbox, self.address = {}, {}, Inbox(), None
            self._writings, self.is_open = {}, True
        self._changed()

    def _changed(self) -> None:
        self.version = secrets.token_hex(4)  # not a count, which a restart would repeat

    def _free_a_seat(self) -> None:
        seat = min(self._seats.values(), key=lambda it: it.seen or float("-inf"))
        if seat.seen is not None and seat.seen > time.monotonic() - GONE_SECONDS:
            raise UnavailableError(f"The room is full, with {MAX_SEATS} browsers.")
        del self._seats[seat.id]
        self.inbox.forget_sender(seat.id)
