"""Whose turn it is at a worker that many people share.

The teacher goes first. Everyone else has one place in the line, however much they have asked, and
is served in the order of arrival. Someone whose work outlasts their turn goes to the back.
"""

from collections.abc import Iterable

TEACHER = ""
"""Whoever has the key. On a server that needs none, that is everyone."""
TURN_SECONDS = 3.0
"""Long enough for most questions, since finishing them one by one halves the mean wait."""
LONGEST_STEP_SECONDS = 1.0
"""A longer step was loading a model, which should not cost anyone their turn."""


class Line:
    def __init__(self) -> None:
        self._seconds_had: dict[str, float] = {}

    def places(self, waiting: Iterable[str]) -> dict[str, int]:
        """How many are ahead of each of these people. Anyone else leaves the line."""
        present = dict.fromkeys(waiting)
        self._seconds_had = {who: had for who, had in self._seconds_had.items() if who in present}
        for who in present:
            self._seconds_had.setdefault(who, 0)
        order = sorted(self._seconds_had, key=lambda who: who != TEACHER)
        return {who: ahead for ahead, who in enumerate(order)}

    def note_step(self, who: str, seconds: float) -> None:
        """A turn lasts for as long as nobody else is waiting."""
        if who in self._seconds_had:
            self._seconds_had[who] += min(seconds, LONGEST_STEP_SECONDS)
            if self._seconds_had[who] >= TURN_SECONDS and len(self._seconds_had) > 1:
                del self._seconds_had[who]
                self._seconds_had[who] = 0
