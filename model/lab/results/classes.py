"""A pretrained model's embeddings, measured as the small model's are."""

from dataclasses import dataclass
from difflib import get_close_matches

from ...errors import NotFoundError, blaming
from ...results.findings import clearly_above
from ...text.tokens import normalise, words_of
from ...vectors.measures import Chance


@dataclass(frozen=True)
class MeasuredTable:
    neighbours: float
    probe: float
    variance: float  # the share of it on the map's two axes
    x: list[float]
    y: list[float]
    nearest: list[list[int]]  # for each word, the places of its nearest words, nearest first
    cosines: list[list[float]]


@dataclass(frozen=True)
class ClassesResult:
    model: str
    words: list[str]  # the measured words that the model reads as one token
    classes: list[str]
    left_out: int
    width: int
    chance: Chance
    tables: dict[str, MeasuredTable]  # "pretrained", and its control, "random"
    small_model_neighbours: float  # `reference`, on the same words
    small_model_probe: float

    @blaming("word")
    def place_of(self, typed: str) -> int:
        word = " ".join(words_of(normalise(typed[:100])))
        if word not in self.words:
            raise NotFoundError(
                f"“{typed.strip()[:40]}” is not among these {len(self.words):,} words.",
                get_close_matches(word, self.words) or self.words[20:24],
            )
        return self.words.index(word)


def of_classes(result: ClassesResult, title: str) -> str:
    own, random = (table.neighbours for table in result.tables.values())
    groups = "groups" if clearly_above(own, random, len(result.words)) else "does not clearly group"
    return (
        f"{title}'s embedding table {groups} words by class: {own:.0%} of a word's neighbours "
        f"share its class, against {random:.0%} in a random table and "
        f"{result.chance.neighbours:.0%} by chance."
    )
