"""What a page was made from besides its address, so that it is sent again only while that holds."""

from collections.abc import Callable
from typing import TypeVar

Seen = TypeVar("Seen")


class Premises:
    def __init__(self) -> None:
        self.can_last = True
        """False for a page that shows work under way, or a stand-in."""
        self._seen: list[tuple[Callable[[], object], object]] = []

    def watch(self, look: Callable[[], Seen]) -> Seen:
        """Call it before using what it looks at. `look` is kept, so it must not hold the page."""
        self._seen.append((look, seen := look()))
        return seen

    def hold(self) -> bool:
        return all(look() == seen for look, seen in self._seen)
