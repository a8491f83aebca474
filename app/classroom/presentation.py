"""What the room is looking at, and which of the teacher's tabs decides that.

When the teacher shows a text that a student sent in, the student's words are in the address. Such
an address never becomes the `place`, because the `place` is saved to disk.
"""

import secrets
from collections import deque
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from ...model.errors import InputError
from ..views.parameters import BACK, SCREEN, own_path
from ..views.site import LESSONS, QUESTION

REMEMBERED_PICKS = 200


class LessonPosition(NamedTuple):
    """The lesson at an address, and its `screen`. Each is blank if the address gives none."""

    name: str = ""
    screen: str = ""

    @property
    def poll_id(self) -> str:
        return f"{self.name}-{self.screen or 1}"


def lesson_at(address: str | None) -> LessonPosition:
    parts = urlsplit(address or "")
    folder, _, name = parts.path.rpartition("/")
    if folder != LESSONS.path:
        return LessonPosition()
    return LessonPosition(unquote(name), dict(parse_qsl(parts.query)).get(SCREEN.name, ""))


def _before_question(place: str | None) -> str | None:
    """A question's address says where it was asked from, so that a restart keeps that too."""
    parts = urlsplit(place or "")
    return dict(parse_qsl(parts.query)).get(BACK.name) if parts.path == QUESTION.path else place


class Presentation:
    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self.address: str | None = None
        self.place: str | None = None
        """Where the class is, or was before a student's text was shown. It has no prefix."""
        self.lesson_place: str | None = None
        """The screen that is being taught, even while the teacher follows a link out of it."""
        self.shows_student_text = False
        self.version = ""
        """Changes whenever the followers should load the address afresh."""
        self.leader: str | None = None
        self.moved_by: str | None = None
        """The tab whose page turn brought the room here, unless something else did."""
        self._latest_turn = 0
        self._picked: deque[str] = deque(maxlen=REMEMBERED_PICKS)
        self.outdate()

    @property
    def is_led(self) -> bool:
        return self.leader is not None or self.address is not None

    @property
    def way_back(self) -> str | None:
        """Where the class goes after a question of the teacher's own."""
        return self.lesson_place or _before_question(self.place)

    def lead(self, tab: str) -> None:
        self.leader, self._latest_turn = tab, 0

    def takes_turn(self, tab: str, turn: int) -> bool:
        """Whether this tab leads, and none of its later page turns has arrived first."""
        if tab != self.leader or turn < self._latest_turn:
            return False
        self._latest_turn = turn
        return True

    def show(self, address: str, is_sent_in: bool = False, tab: str | None = None) -> None:
        """Send the followers to a page of this server."""
        target = self._within_app(address)
        path = urlsplit(target).path
        has_picked_text = self._has_picked_text(target)
        if target == self.place or path == QUESTION.path or path.startswith(f"{LESSONS.path}/"):
            self.shows_student_text = False
        elif is_sent_in or has_picked_text:
            self.shows_student_text = True
        if not self.shows_student_text and not has_picked_text:
            self.place = target
            if lesson_at(origin := _before_question(target)).name:
                self.lesson_place = origin
        self._move(target, tab)

    def show_picked(self, address: str, text: str) -> None:
        self._picked.append(text.casefold())
        self.shows_student_text = True
        self._move(self._within_app(address))

    def leave_student_text(self) -> None:
        if self.shows_student_text:
            self.shows_student_text = False
            self._move(self.place)

    def clear(self) -> None:
        self.place, self.lesson_place, self.shows_student_text = None, None, False
        self._picked.clear()
        self._move(None)
        self.outdate()

    def outdate(self) -> None:
        self.version = secrets.token_hex(4)  # not a count, which a restart would repeat

    def _move(self, target: str | None, tab: str | None = None) -> None:
        self.moved_by = tab
        address = target and self._prefix + target
        if address != self.address:
            self.address = address
            self.outdate()

    def _within_app(self, address: str) -> str:
        """Without the prefix and the teacher key."""
        try:
            parts = urlsplit(own_path(address))
        except ValueError as error:
            raise InputError(f"The address cannot be used: {error}.") from error
        given = parse_qsl(parts.query, keep_blank_values=True)
        pairs = [pair for pair in given if pair[0] != "key"]
        has_prefix = f"{parts.path}/".startswith(f"{self._prefix}/")
        path = parts.path.removeprefix(self._prefix) if has_prefix else parts.path
        return (path or "/") + (f"?{urlencode(pairs)}" if pairs else "")

    def _has_picked_text(self, address: str) -> bool:
        """Whether it holds a student's text, as when the teacher returns to it in another tab."""
        values = [value for _, value in parse_qsl(urlsplit(address).query)]
        values += [inner for value in values for _, inner in parse_qsl(value)]
        values += [line for value in values for line in value.splitlines()]
        # A single word counts only as a whole value, since any sentence might contain it.
        return any(
            text == value or (" " in text and text in value)
            for value in map(str.casefold, values)
            for text in self._picked
        )
