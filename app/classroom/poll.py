"""One question to the room, and its votes."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(eq=False)
class Poll:
    id: str
    question: str
    options: list[str]
    correct: str = ""
    revealed: bool = False
    votes: dict[str, int] = field(default_factory=dict)

    @property
    def tally(self) -> list[int]:
        counts = Counter(list(self.votes.values()))
        return [counts[option] for option in range(len(self.options))]
