"""What students send in. It lives in memory only."""

import secrets
from dataclasses import dataclass

from ...model.errors import InputError, NotFoundError

MAX_SENT_CHARACTERS = 200
SENT_PER_SEAT = 3


@dataclass(frozen=True)
class Sent:
    id: str
    text: str


class Inbox:
    def __init__(self) -> None:
        self._entries: list[tuple[str, Sent]] = []

    @property
    def waiting(self) -> list[Sent]:
        return [sent for _, sent in list(self._entries)]

    def add(self, seat_id: str, text: str) -> Sent:
        """A seat's newest few are kept. A second tap on Send adds nothing."""
        sent = Sent(secrets.token_hex(6), " ".join(text.split()))
        if not 0 < len(sent.text) <= MAX_SENT_CHARACTERS:
            raise InputError(
                f"Send a word or a sentence, of {MAX_SENT_CHARACTERS} characters at most."
            )
        own = [it for sender, it in self._entries if sender == seat_id]
        if same := next((it for it in own if it.text == sent.text), None):
            return same
        if len(own) >= SENT_PER_SEAT:
            self.remove(own[0].id)
        self._entries.append((seat_id, sent))
        return sent

    def find(self, id: str) -> Sent:
        if sent := next((it for it in self.waiting if it.id == id), None):
            return sent
        raise NotFoundError("That is no longer in the inbox.")

    def remove(self, id: str) -> None:
        self._entries = [entry for entry in self._entries if entry[1].id != id]

    def forget_sender(self, seat_id: str) -> None:
        self._entries = [entry for entry in self._entries if entry[0] != seat_id]
