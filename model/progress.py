"""How a long task reports its progress."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    stage: str
    share: float | None = None
    """How much of the stage is done, from 0 to 1, where that is known."""
    seconds_left: float | None = None


Report = Callable[[Progress], None]


def ignore(progress: Progress) -> None:
    """The report for callers who do not watch."""
