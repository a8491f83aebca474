"""One question to the room, and its votes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...model.errors import ConflictError, InputError


@dataclass(eq=False)
class Poll:
    id: str
    question: str
    options: list[str]
    correct: str = ""
    revealed: bool = False
    votes: dict[str, int] = field(default_factory=dict)
    revealed_at: float = 0

    def __post_init__(self) -> None:
        if not self.question.strip() or not 2 <= len(self.options) <= 6:
            raise InputError("Type a question, and give it from two to six options.")
        if self.correct and self.correct not in self.options:
            raise InputError("The right answer must be one of the options, spelt the same.")
        if not set(self.votes.values()) <= set(range(len(self.options))):
            raise InputError("One of the votes is for an option that does not exist.")

    @property
    def tally(self) -> list[int]:
        cast = list(self.votes.values())
        return [cast.count(option) for option in range(len(self.options))]

    @property
    def edition(self) -> str:
        """A hash of the question and its options. Unlike the id, it changes with an edit."""
        return hashlib.sha256(ascii([self.question, *self.options]).encode()).hexdigest()[:8]

    def asks(self, question: str, options: Sequence[str], correct: str) -> bool:
        return (self.question, self.options, self.correct) == (question, list(options), correct)

    def cast(self, seat_id: str, option: int, edition: str = "") -> None:
        if edition and edition != self.edition:
            raise ConflictError("The question has just changed. Read it again, then vote.")
        if self.revealed:
            raise ConflictError("The answer has been revealed, so the vote is closed.")
        if not 0 <= option < len(self.options):
            raise InputError(f"The options run from 0 to {len(self.options) - 1}.")
        self.votes[seat_id] = option


class OwnVotes:
    """One visitor's. Each is read once, because a page is cached for all who voted alike."""

    def __init__(self, seat_id: str | None) -> None:
        self._seat_id = seat_id
        self._read: dict[Poll, int | None] = {}

    def in_poll(self, poll: Poll) -> int | None:
        return self._read.setdefault(poll, poll.votes.get(self._seat_id) if self._seat_id else None)
