"""What a page was made from besides its address, so that it is sent again only while that holds."""

from collections.abc import Callable


class Premises:
    def __init__(self) -> None:
        self.can_last = True
        """False for a page that shows work under way, or a failure."""
        self._seen: list[tuple[Callable[[], object], object]] = []

    def watch(self, look: Callable[[], object]) -> None:
        """Call it before using what it looks at. `look` is kept, so it must not hold the page."""
        self._seen.append((look, look()))

    def hold(self) -> bool:
        return all(look() == seen for look, seen in self._seen)
