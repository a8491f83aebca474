"""The room: who has joined, their votes, what they look at and what they sent in.

A student is a random number in a cookie, and nothing more.
"""

import hashlib
import secrets
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cachetools import FIFOCache

from ...model.errors import ConflictError, NotFoundError, UnavailableError
from .inbox import Inbox
from .join_limits import SEATS_PER_ADDRESS, JoinLimits, TryLaterError
from .poll import Poll
from .presentation import LessonPosition, Presentation, lesson_at

MAX_SEATS = 600
REMEMBERED_POLLS = 100
REMEMBERED_WRITINGS = 100
PRESENT_SECONDS = 30
GONE_SECONDS = 600
TEACHER_GONE_SECONDS = 1800
WAITING_SECONDS = 10
"""A browser that was refused a seat counts as waiting for this long. It asks again sooner."""
NOT_OPEN = "That question is not open."


@dataclass(eq=False)
class Seat:
    id: str
    """A hash of the number in its cookie, so that knowing it does not let anyone sit here."""
    joined: float
    seen: float | None = None
    """When its browser last asked for anything. None if it never came back after joining."""
    address: str | None = None
    """The network address that it joined from. It is never saved, so a restart learns it again."""
    last_tap: tuple[str, int] = ("", 0)
    """The poll that it last voted in, and when that was by the phone's own clock."""

    @staticmethod
    def id_of(ticket: str) -> str:
        return hashlib.sha256(ticket.encode(errors="replace")).hexdigest()[:20]

    @property
    def stay(self) -> float:
        """For how many seconds it took part."""
        return -1 if self.seen is None else max(self.seen - self.joined, 0)

    @property
    def has_left(self) -> bool:
        """Whether it has been silent for as long as it took part. A script's seats go first."""
        return not self.was_seen_within(min(max(self.stay, PRESENT_SECONDS), GONE_SECONDS))

    def note_seen(self) -> None:
        self.seen = time.time()

    def note_tap(self, poll_id: str, tapped_at: int) -> None:
        """A vote that was held up on the network must not replace one that was made after it."""
        last_poll_id, last_tapped_at = self.last_tap
        if poll_id == last_poll_id and tapped_at < last_tapped_at:
            raise ConflictError("A later vote from this browser has already been counted.")
        self.last_tap = poll_id, tapped_at

    def was_seen_within(self, seconds: float) -> bool:
        return self.seen is not None and self.seen > time.time() - seconds


class Attendance(NamedTuple):
    present: int
    idle: int


@dataclass(frozen=True)
class SavedRoom:
    """What is saved across a restart. Nothing that a student wrote may ever be added to it."""

    place: str | None = None
    is_open: bool = True
    seats: dict[str, float] = field(default_factory=dict)
    """When each joined, by its id."""
    polls: list[Poll] = field(default_factory=list)


class Room:
    """Change it from the event loop only. Pages read it in threads, so they loop over copies."""

    def __init__(self, prefix: str = "", has_public_url: bool = False) -> None:
        self.is_open = True
        """Whether more browsers may join."""
        self.join_limits = JoinLimits(has_public_url)
        self._held_back_at = 0.0
        self.presentation = Presentation(prefix)
        self._teacher_seen = time.time()
        self._seats: dict[str, Seat] = {}
        self.polls = FIFOCache[str, Poll](REMEMBERED_POLLS)
        self.inbox = Inbox()
        self._writings = FIFOCache[str, int](REMEMBERED_WRITINGS)
        self._changes = 0

    @property
    def revision(self) -> object:
        """Differs whenever `saved()` does, and costs nothing to ask for."""
        return self._changes, self.presentation.place, self.is_open

    def saved(self) -> SavedRoom:
        seats = {seat.id: seat.joined for seat in self._seats.values()}
        polls = [replace(poll, votes=dict(poll.votes)) for poll in self.polls.values()]
        return SavedRoom(self.presentation.place, self.is_open, seats, polls)

    def resume(self, saved: SavedRoom) -> None:
        if saved.place:
            self.presentation.show(saved.place)
        just_left = time.time() - PRESENT_SECONDS
        self._seats = {id: Seat(id, joined, just_left) for id, joined in saved.seats.items()}
        self.polls.update((poll.id, poll) for poll in saved.polls)
        self.is_open = saved.is_open

    @property
    def is_in_use(self) -> bool:
        return bool(self._seats) or self.presentation.address is not None

    def note_teacher_seen(self) -> None:
        self._teacher_seen = time.time()

    @property
    def screen_being_taught(self) -> LessonPosition:
        """Blank unless both the teacher and a student are here."""
        has_teacher = self._teacher_seen > time.time() - TEACHER_GONE_SECONDS
        has_class = any(self._recent_seats())
        return lesson_at(self.presentation.lesson_place if has_teacher and has_class else None)

    async def admit(self, address: str, is_forwarded: bool) -> str:
        """Join within the limits. A forwarded address could be forged, so it waits its turn too."""
        try:
            self._make_room(address)  # so that a browser which will be refused takes no turn
            if is_forwarded or self.join_limits.may_be_shared(address):
                await self.join_limits.wait_for_turn()
            ticket = self.join(address)
        except TryLaterError:
            self._held_back_at = time.time()
            raise
        self.join_limits.note_joined(address)
        return ticket

    def join(self, address: str | None = None) -> str:
        """Gives the ticket to a new seat, for its browser's cookie."""
        self._make_room(address)
        ticket = secrets.token_urlsafe(16)
        seat = Seat(Seat.id_of(ticket), time.time(), address=address)
        self._seats[seat.id] = seat
        self._changes += 1
        return ticket

    def seat(self, ticket: str) -> Seat | None:
        return self._seats.get(Seat.id_of(ticket))

    @property
    def attendance(self) -> Attendance:
        idle = len(self._idle_seats())
        return Attendance(len(self._seats) - idle, idle)

    def clear_idle_seats(self) -> None:
        self._unseat(self._idle_seats())

    @property
    def crowd(self) -> list[Seat]:
        """The seats of the address that holds the most, if that is more than one device may."""
        counts = Counter(seat.address for seat in list(self._seats.values()))
        crowded = (address for address, count in counts.most_common() if count > SEATS_PER_ADDRESS)
        return self._seats_at(address) if (address := next(filter(None, crowded), None)) else []

    @property
    def is_holding_back(self) -> bool:
        """Whether a browser is waiting, for its turn or because its address may hold no more."""
        return self._held_back_at > time.time() - WAITING_SECONDS

    def judge_crowd(self, is_class: bool) -> None:
        """The teacher knows whether many browsers at one address are the class or one machine."""
        self.join_limits.let_in(is_class)
        self._held_back_at = 0
        if not is_class:
            self._unseat(self.crowd)

    def ask(self, id: str, question: str, options: Sequence[str], correct: str = "") -> Poll:
        """The poll with this id, opened if it is new or has been edited."""
        known = self.polls.get(id)
        if known and known.asks(question, options, correct):
            return known
        self.polls[id] = Poll(id, question, list(options), correct)
        self._changes += 1
        if known:
            self.presentation.outdate()
        return self.polls[id]

    def poll(self, id: str) -> Poll:
        if poll := self.polls.get(id):
            return poll
        raise NotFoundError(NOT_OPEN)

    def vote(self, seat: Seat, poll: Poll, option: int, edition: str) -> None:
        poll.cast(seat.id, option, edition)
        self._changes += 1

    def reveal(self, id: str, revealed: bool = True) -> Poll:
        """With False, the question is asked again from no votes."""
        poll = self.poll(id)
        poll.revealed, poll.revealed_at = revealed, time.time()
        if not revealed:
            poll.votes.clear()
        self._changes += 1
        self.presentation.outdate()
        return poll

    def has_missed(self, id: str) -> bool:
        """Whether most of those who are here joined after this answer was revealed."""
        poll = self.polls.get(id)
        if poll is None or not poll.revealed:
            return False
        here = list(self._recent_seats())
        return 2 * sum(seat.joined > poll.revealed_at for seat in here) > len(here)

    def start_over(self) -> None:
        """Reopen the lesson's polls that the class missed, or all of them if it is at the start."""
        name, screen = lesson_at(self.presentation.place)
        for id, poll in self.polls.items():
            is_in_lesson = name and id.rpartition("-")[0] == name
            if poll.revealed and is_in_lesson and (screen == "" or self.has_missed(id)):
                self.reveal(id, False)

    def show_writing(self, key: str, tokens: int) -> None:
        """Let the room see this many tokens of one text by a lab model. 0 hides it again."""
        self._writings[key] = tokens
        self.presentation.outdate()

    def tokens_shown(self, key: str) -> int:
        return self._writings.get(key, 0)

    @property
    def shows_writing(self) -> bool:
        return any(self._writings.values())

    def empty(self) -> None:
        """Forget every seat, vote and text, for the next class."""
        self._seats, self.inbox, self.is_open = {}, Inbox(), True
        self.polls.clear()
        self._writings.clear()
        self.presentation.clear()
        self.join_limits.reset()
        self._changes += 1

    def _recent_seats(self) -> Iterator[Seat]:
        return (seat for seat in list(self._seats.values()) if seat.was_seen_within(GONE_SECONDS))

    def _idle_seats(self) -> list[Seat]:
        since = time.time() - PRESENT_SECONDS  # read once, as every phone's poll runs this
        return [seat for seat in list(self._seats.values()) if (seat.seen or 0) <= since]

    def _seats_at(self, address: str) -> list[Seat]:
        return [seat for seat in list(self._seats.values()) if seat.address == address]

    def _make_room(self, address: str | None) -> None:
        """Frees a seat for a newcomer if that is needed, or says why there is none."""
        if not self.is_open:
            raise ConflictError("The teacher has closed the room. Ask them to open it.")
        if address and not self.join_limits.may_be_shared(address):
            self._make_room_at(address)
        if len(self._seats) >= MAX_SEATS:
            gone = [seat for seat in self._seats.values() if seat.has_left]
            if not gone:
                raise UnavailableError(f"The room is full, with {MAX_SEATS} browsers.")
            self._unseat([min(gone, key=lambda seat: seat.stay)])

    def _make_room_at(self, address: str) -> None:
        held = self._seats_at(address)
        if len(held) < SEATS_PER_ADDRESS:
            return
        settled_by = time.time() - PRESENT_SECONDS  # a newer seat may just not have asked yet
        gone = [seat for seat in held if seat.has_left and seat.joined < settled_by]
        needed = len(held) - SEATS_PER_ADDRESS + 1
        if len(gone) < needed:
            raise TryLaterError(
                f"{len(held)} browsers have already joined from this network address. "
                "If they are not yours, ask your teacher to let you in."
            )
        self._unseat(gone[:needed])

    def _unseat(self, seats: list[Seat]) -> None:
        """Remove seats with their open votes, or a browser that joins again would count twice."""
        open_polls = [poll for poll in self.polls.values() if not poll.revealed]
        for seat in seats:
            del self._seats[seat.id]
            self.inbox.forget_sender(seat.id)
            for poll in open_polls:
                poll.votes.pop(seat.id, None)
        self._changes += 1
