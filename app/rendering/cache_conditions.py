"""What a page depends on besides its address. A cached page is sent only while none has changed."""

from collections.abc import Callable
from typing import TypeVar

Seen = TypeVar("Seen")


class CacheConditions:
    def __init__(self) -> None:
        self.is_cacheable = True
        """False for a page that shows work under way, or a stored answer in place of a live one."""
        self._seen: list[tuple[Callable[[], object], object]] = []

    def watch(self, look: Callable[[], Seen]) -> Seen:
        """Call this before using what `look` returns. It is kept, so it must not hold the page."""
        self._seen.append((look, seen := look()))
        return seen

    @property
    def is_unconditional(self) -> bool:
        return self.is_cacheable and not self._seen

    def hold(self) -> bool:
        return all(look() == seen for look, seen in self._seen)
